package dev.penstock.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.support.LineageBackend;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest extends WithBackend {
  @BeforeEach
  void queueARun() {
    outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    variables.remove("OPENLINEAGE_URL");
    run(orders(), writes("1,a\n"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', /api/v1/lineage",
    "/, '', /api/v1/lineage",
    "/ol, '', /ol/api/v1/lineage",
    "/api/v1/lineage, '', /api/v1/lineage",
    "/ol/, /events, /ol/events"
  })
  void theUrlAloneIsEnough(String path, String endpoint, String posted) {
    variables.putAll(
        Map.of(
            "OPENLINEAGE_URL",
            backend.url() + path,
            "OPENLINEAGE_ENDPOINT",
            endpoint,
            "OPENLINEAGE_API_KEY",
            "k3y"));

    assertThat(flush().delivered()).isEqualTo(2);
    assertThat(backend.posts().get(0).path()).isEqualTo(posted);
    assertThat(backend.posts().get(0).headers().getFirst("Authorization")).isEqualTo("Bearer k3y");
  }

  @Test
  void variablesGoOverTheFileKeyByKey() throws IOException {
    file(
        "\uFEFF"
            + """
        transport:
          type: http
          url: %s
          compression: gzip
          timeoutInMillis: 30000
          headers: {X-Team: sales}
          auth: {type: api_key, apiKey: old}
        job: {namespace: lake}
        facets:
          schema: {disabled: true}
        """
                .formatted(backend.url())
                .replace("\n", "\r\n"));
    variables.putAll(
        Map.of(
            "OPENLINEAGE__TRANSPORT__AUTH__API_KEY",
            "12345",
            "OPENLINEAGE__TRANSPORT__URL_PARAMS",
            "{\"env\": \"prod\"}",
            "OPENLINEAGE_URL",
            LineageBackend.down()));

    run(orders(), 1, writes("1,a\n"));

    assertThat(events())
        .extracting(event -> at(event, "/job/namespace"))
        .containsExactlyInAnyOrder("default", "default", "lake", "lake");
    assertThat(at(last(), "/outputs/0/facets"))
        .contains("datasetVersion")
        .doesNotContain("'schema'");
    LineageBackend.ReceivedPost post = backend.posts().get(0);
    assertThat(post.path()).isEqualTo("/api/v1/lineage?env=prod");
    assertThat(
            Stream.of("Authorization", "X-Team", "Content-Encoding").map(post.headers()::getFirst))
        .containsExactly("Bearer 12345", "sales", "gzip");
  }

  @Test
  void aFileWrittenForThePythonClientWorks() throws IOException {
    file(
        "transport: {type: http, url: '%s/', endpoint: api/v2/x, timeout: 30, auth: {type: api_key, api_key: k3y}}"
            .formatted(backend.url()));

    assertThat(flush().delivered()).isEqualTo(2);
    assertThat(backend.posts().get(0).path()).isEqualTo("/api/v2/x");
    assertThat(backend.posts().get(0).headers().getFirst("Authorization")).isEqualTo("Bearer k3y");
  }

  @Test
  void aCompositeIsDoneOnlyWhenEachPartHasTheEvent() throws IOException {
    Path log = Files.createDirectories(folder.resolve("events.jsonl"));
    variables.putAll(
        Map.of(
            "OPENLINEAGE__TRANSPORT__TYPE", "composite",
            "OPENLINEAGE__TRANSPORT__TRANSPORTS__A__TYPE", "file",
            "OPENLINEAGE__TRANSPORT__TRANSPORTS__A__LOCATION", log.toString(),
            "OPENLINEAGE__TRANSPORT__TRANSPORTS__B__TYPE", "http",
            "OPENLINEAGE__TRANSPORT__TRANSPORTS__B__URL", backend.url()));
    assertThat(flush().refusal().orElseThrow())
        .hasMessageStartingWith("Cannot send lineage to " + log);

    Files.delete(log);
    Files.writeString(log, "{\"torn");
    assertThat(flush().delivered()).isEqualTo(2);

    assertThat(types(backend.accepted())).containsExactly("START", "COMPLETE");
    assertThat(Files.readAllLines(log))
        .containsExactly("{\"torn", backend.accepted().get(0), backend.accepted().get(1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "transport: {type: gcs} | no transport 'gcs'. Use http,",
        "transport: {url: 'http://127.0.0.1:1'} | a transport has no type",
        "transport: {type: http, url: 'http://me:CANARY@127.0.0.1:1'} | with no user",
        "transport: {type: http, url: '127.0.0.1:1'} | must be like http://HOST:PORT",
        "transport: {type: http, url: 'http://127.0.0.1:1', timeoutInMillis: CANARY} | under 'timeoutInMillis'",
        "transport: {type: http, url: 'http://127.0.0.1:1', auth: {type: api_key, apikey: CANARY}} | needs an 'apiKey'",
        "transport: {type: file} | needs a 'location'",
        "transport: {type: composite} | needs 'transports'",
        "transport: {type: kafka, topicName: t} | Check bootstrap.servers",
        "Transport: {type: console} | line 1: the backend goes under 'transport:'",
        "transport: {apiKey: CANARY | line 1: this is not valid YAML"
      })
  void aMistakeStopsNoJobAndLosesNoEvent(String text, String cause) throws IOException {
    file(text);

    assertThat(run(orders(), 1, writes("1,a\n")).exitCode()).isEqualTo(ExitCode.OK);
    ahead.set(Duration.ofHours(1));

    assertThat(flush().refusal().orElseThrow())
        .hasMessageContaining(cause)
        .hasMessageNotContaining("CANARY");
    assertThat(outbox().backlog(LineageProvider.QUEUE).events()).isEqualTo(4);
  }

  @Test
  void withContinueOnFailureOnePartIsEnough() throws IOException {
    file(
        "transport: {type: composite, continueOnFailure: true, transports: [{type: http, url: '%s'}, {type: http, url: '%s'}]}"
            .formatted(LineageBackend.down(), backend.url()));
    variables.put("OPENLINEAGE__FACETS__PENSTOCK_RUN__DISABLED", "true");

    assertThat(flush().delivered()).isEqualTo(2);
    assertThat(backend.accepted()).hasSize(2).noneMatch(event -> event.contains("penstock_run"));
  }

  @Test
  @Timeout(60)
  void anAnswerThatDripsIsCutOffAndEndsThePass() throws Exception {
    run(orders(), 1, writes("1,a\n"));
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      new Thread(() -> drip(server)).start();
      file(
          "transport: {type: http, url: 'http://127.0.0.1:%s', timeoutInMillis: 300}"
              .formatted(server.getLocalPort()));

      assertThat(flush().refusal().orElseThrow())
          .hasMessageEndingWith("it did not answer in time.");
    }
  }

  @Test
  void aRefusalNamesTheStatusAndNotTheKey() {
    variables.putAll(
        Map.of("OPENLINEAGE_URL", backend.url() + "?key=CANARY", "OPENLINEAGE_API_KEY", "CANARY"));
    backend.answer(body -> 401);

    assertThat(flush().refusal().orElseThrow())
        .hasMessage(
            "Cannot send lineage to " + backend.url() + ": it answered 401. Check the API key.");
  }

  private void file(String text) throws IOException {
    Files.writeString(Path.of(variables.get("OPENLINEAGE_CONFIG")), text);
  }

  private static void drip(ServerSocket server) {
    try (Socket client = server.accept()) {
      client.getOutputStream().write("HTTP/1.1 200 OK\r\nX: ".getBytes(UTF_8));
      while (!server.isClosed()) {
        client.getOutputStream().write('x');
        Thread.sleep(50);
      }
    } catch (IOException | InterruptedException e) {
      // The client has gone.
    }
  }
}
