package dev.penstock.runtime.internal.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.alert.AlertContent;
import dev.penstock.runtime.internal.model.alert.AlertEvent;
import dev.penstock.runtime.internal.model.alert.AlertState;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sends to real servers on loopback. */
class AlertChannelTest {
  private static final String HOSTILE =
      "<!channel> @here <https://evil.example|click> & ``` *é*\r\nBcc: spy@example.com\r\n.\r\n";
  private static final String MAILBOXES =
      "?from=penstock@example.com&to=a+ops@example.com,b@example.com";

  private final List<String> bodies = new CopyOnWriteArrayList<>();
  private final List<Headers> headers = new CopyOnWriteArrayList<>();
  private final Deque<Runnable> stops = new ArrayDeque<>();

  @AfterEach
  void stopServers() {
    stops.forEach(Runnable::run);
  }

  @Test
  void aWebhookTakesItsLoginFromTheAddress() throws Exception {
    AlertChannel.at("http://me:p%40ss@" + webhook(204)).send(message());

    assertThat(headers.get(0).getFirst("Authorization")).isEqualTo("Basic bWU6cEBzcw==");
    assertThat(JsonCodec.readMap(bodies.get(0), Object.class))
        .containsEntry("owner", HOSTILE)
        .containsEntry("environment", "prod")
        .containsEntry("title", "[prod] orders 2026-07-03: blocked");
  }

  @Test
  void aRedirectIsNotFollowed() throws Exception {
    AlertChannel channel = AlertChannel.at("http://" + webhook(307));

    assertThatThrownBy(() -> channel.send(message()))
        .hasMessage("it answered with HTTP status 307, and redirects are not followed");
    assertThat(bodies).hasSize(1);
  }

  @Test
  void inSlackAUsersTextStaysText() throws Exception {
    AlertChannel.at("slack+http://" + webhook(200)).send(message());

    Map<String, Object> payload = JsonCodec.readMap(bodies.get(0), Object.class);
    String link = "<https://console.example.com/runs/r-1|Open in the console>";
    assertThat(bodies.get(0).replace(link, "")).doesNotContain("<", ">");
    assertThat(payload.get("text").toString().split("```", -1))
        .satisfiesExactly(
            title -> assertThat(title).isEqualTo("[prod] orders 2026-07-03: blocked\n"),
            details -> assertThat(details).contains("&lt;!channel&gt; @here", "&amp; '''"),
            end -> assertThat(end).isEqualTo("\n" + link));
    assertThat((List<?>) payload.get("blocks"))
        .filteredOn(block -> block.toString().contains("@here"))
        .singleElement()
        .asString()
        .contains("type=plain_text");
  }

  @Test
  void slackIsKnownByItsHostAlone() throws Exception {
    assertThat(((WebhookChannel) AlertChannel.at("https://hooks.slack.com/services/x")).isSlack())
        .isTrue();
    assertThat(((WebhookChannel) AlertChannel.at("https://example.com/hooks.slack.com")).isSlack())
        .isFalse();
  }

  @Test
  void mailReachesEachRecipientAndNobodyElse() throws Exception {
    GreenMail server = mailServer();
    server.setUser("penstock@example.com", "me", "p@ss+1");

    AlertChannel.at(mailAddress(server, "me:p%40ss+1@") + "&starttls=off").send(message());

    assertThat(server.getReceivedMessages()).hasSize(2);
    MimeMessage mail = server.getReceivedMessages()[0];
    assertThat(mail.getSubject()).isEqualTo("[prod] orders 2026-07-03: blocked");
    assertThat(mail.getHeader("To")).containsExactly("a+ops@example.com, b@example.com");
    assertThat(mail.getHeader("Bcc")).isNull();
    assertThat(mail.getMessageID()).isEqualTo("<a-1@example.com>");
    assertThat(mail.getContentType()).startsWith("text/plain");
    assertThat(mail.getContent().toString())
        .contains("Cause: <!channel>", "*é*", "Next: pipeline runs show r-1");
  }

  @Test
  void aPasswordIsNotSentInTheClearUnasked() throws Exception {
    GreenMail server = mailServer();
    server.setUser("penstock@example.com", "me", "right");

    assertThatThrownBy(() -> AlertChannel.at(mailAddress(server, "me:right@")).send(message()))
        .hasMessage("the mail server does not offer STARTTLS");
    assertThatThrownBy(
            () ->
                AlertChannel.at(mailAddress(server, "me:wrong@") + "&starttls=off").send(message()))
        .hasMessage("the mail server refused the user or password");
    assertThat(server.getReceivedMessages()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3cr3t",
        "ftp://example.com/s3cr3t",
        "https://example.com/s3cr3t path",
        "https:///s3cr3t",
        "https://example.com:99999/s3cr3t",
        "smtp://me:s3cr3t@example.com",
        "smtp://s3cr3t@example.com" + MAILBOXES,
        "smtp://example.com" + MAILBOXES + "&s3cr3t=1",
        "smtp://example.com/s3cr3t" + MAILBOXES,
        "smtp://example.com" + MAILBOXES + "%0D%0ABcc:s3cr3t@example.com",
        "smtp://example.com" + MAILBOXES + "&starttls=s3cr3t",
        "smtps://me:s3cr3t@example.com" + MAILBOXES + "&starttls=off"
      })
  void aMalformedAddressIsRefusedWithoutBeingQuoted(String address) {
    ChannelVariables variables = new ChannelVariables(Map.of("PIPELINE_CHANNEL_ONCALL", address));

    assertThatThrownBy(() -> variables.require("deploy", List.of(spec()), Set::of))
        .hasMessageStartingWith("Cannot deploy orders: PIPELINE_CHANNEL_ONCALL ")
        .hasMessageNotContaining("s3cr3t");
  }

  private static PipelineSpec spec() {
    return ((LoadedDefinition) Definition.builder("orders", "sales").notify("oncall").build())
        .spec();
  }

  private static AlertMessage message() {
    AlertEvent event =
        new AlertEvent(
            AlertOccasion.BLOCKED,
            Instant.EPOCH,
            "2026-07-03",
            Optional.empty(),
            Optional.of("r-1"),
            Optional.empty(),
            Optional.empty(),
            HOSTILE,
            List.of("pipeline runs show r-1"));
    AlertContent content =
        new AlertContent(
            "orders", HOSTILE, Optional.empty(), Map.of("blocked", 1), List.of(event), event);
    return AlertMessage.of(
        new StoredAlert(
            "a-1",
            1,
            "oncall",
            AlertState.WAITING,
            content,
            Optional.of("prod"),
            Instant.EPOCH,
            0,
            Optional.empty(),
            Optional.empty()),
        Optional.of("https://console.example.com"));
  }

  private String webhook(int status) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          bodies.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          headers.add(exchange.getRequestHeaders());
          exchange.getResponseHeaders().set("Location", "/elsewhere");
          exchange.sendResponseHeaders(status, -1);
          exchange.close();
        });
    server.start();
    stops.add(() -> server.stop(0));
    return "127.0.0.1:" + server.getAddress().getPort() + "/hook";
  }

  private GreenMail mailServer() {
    ServerSetup setup = new ServerSetup(0, "127.0.0.1", "smtp");
    setup.setServerStartupTimeout(30_000);
    GreenMail server = new GreenMail(setup);
    server.start();
    stops.add(server::stop);
    return server;
  }

  private static String mailAddress(GreenMail server, String login) {
    return "smtp://" + login + "127.0.0.1:" + server.getSmtp().getPort() + MAILBOXES;
  }
}
