package dev.penstock.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.internal.calls.HttpProblem;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

/** What one caller sends, or how often, does no harm to others or to heartbeats. */
class LimitsTest extends ServerTestBase {
  private static final String FIND = StoreCall.named("runs.find").path();
  private static final String RENEW = StoreCall.named("workers.renew").path();
  private static final int RATE = 5;

  @Override
  ServedFixture serve() {
    return new ServedFixture(new SqliteFixture(folder), folder, RATE);
  }

  @Test
  void aTokenPastItsRateIsTurnedAwayWhileItsHeartbeatsAndOtherTokensGoOn() {
    String secret = served.token("fleet", AccessToken.Role.WORKER);
    RunResult result =
        run(
            served.direct(),
            pipeline("orders"),
            run -> {
              for (int i = 0; i < 10 * RATE; i++) {
                HttpResponse<String> refused = exhaust(secret);
                assertThat(problem(refused, 429)).contains("past its 5 requests a second");
                assertThat(refused.headers().firstValue("Retry-After")).contains("1");
                assertThat(post(RENEW, secret, heartbeat(run)).body()).isEqualTo("\"HELD\"");
              }
              writes("x").run(run);
            });

    assertThat(result.cause()).isEmpty();
    assertThat(
            post(FIND, served.token("other", AccessToken.Role.READER), "{\"runId\": \"r\"}")
                .statusCode())
        .isEqualTo(200);
    assertThat(audited("refused.rate"))
        .extracting(AuditEntry::actor)
        .containsOnly("fleet")
        .hasSizeLessThan(4);
  }

  @Test
  void aHeartbeatGetsThroughAServerThatHasNoRoomForAnythingElse() {
    String worker = served.token("fleet", AccessToken.Role.WORKER);
    List<String> others =
        IntStream.range(0, 32)
            .mapToObj(i -> served.token("slow-" + i, AccessToken.Role.READER))
            .toList();
    RunResult result =
        run(
            served.direct(),
            pipeline("orders"),
            run -> {
              for (int i = 0; post(FIND, "", "{}").statusCode() != 503; i++) {
                raw(
                    "POST " + FIND,
                    "Authorization: Bearer " + others.get(i % others.size()),
                    "Content-Length: 9");
              }
              assertThat(post(RENEW, worker, heartbeat(run)).body()).isEqualTo("\"HELD\"");
              assertThat(send(request("/health", "")).statusCode()).isEqualTo(200);
              writes("x").run(run);
            });
    assertThat(result.cause()).isEmpty();
  }

  @Test
  void aBodyThatIsTooLargeIsRefusedUnreadAndAuditedHoweverItIsPacked() throws IOException {
    String secret = served.token("fleet", AccessToken.Role.WORKER);
    Socket declared =
        raw("POST " + FIND, "Authorization: Bearer " + secret, "Content-Length: 99999999999");
    assertThat(new String(declared.getInputStream().readNBytes(12), UTF_8))
        .isEqualTo("HTTP/1.1 413");

    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(" ".repeat(2 << 20).getBytes(UTF_8));
    }
    HttpResponse<String> reply =
        send(
            request(RENEW, secret)
                .header("Content-Encoding", "gzip")
                .POST(HttpRequest.BodyPublishers.ofByteArray(packed.toByteArray())));
    assertThat(problem(reply, 413)).contains("larger than 1,048,576 bytes");
    assertThat(audited("refused.size")).hasSize(2);
  }

  @Test
  void argumentsThatCannotBeReadAreNamedAndTheirValuesAreNot() {
    String lease = "{\"soFar\": {\"progress\": {}, \"touched\": []}, \"lease\": ";
    Map<String, String> causes = new LinkedHashMap<>();
    causes.put("", "send a JSON object");
    causes.put("[]", "send a JSON object");
    causes.put("{\"lease\": hunter2", "not valid JSON");
    causes.put("{} {}", "more follows");
    causes.put("{\"x\": 1, \"x\": 2}", "not valid JSON");
    causes.put("{\"lease\": null}", "add lease, soFar");
    causes.put("{\"x\": " + "[".repeat(100_000), "nest deeper than 64");
    causes.put(lease + "{\"attempt\": 1}}", "'lease.runId' is missing");
    causes.put(lease + "{\"runId\": \"r\", \"attempt\": \"hunter2\"}}", "'lease.attempt'");
    causes.put(lease + "{\"runId\": \"r\", \"attempt\": 0}}", "attempts count from 1");
    causes.put("{\"soFar\": {\"progress\": {\"rows\": null}, \"touched\": []}}", "'soFar.progress");
    String secret = served.token("fleet", AccessToken.Role.WORKER);

    causes.forEach(
        (body, cause) ->
            assertThat(problem(post(RENEW, secret, body), 400))
                .contains(cause)
                .doesNotContain("hunter2"));
  }

  @Test
  void whatReachesNoRouteIsAProblemToo() throws IOException {
    assertThat(problem(send(request("/api/v2/runs", "")), 404)).contains("no such path");
    HttpResponse<String> wrongMethod = send(request(FIND, ""));
    assertThat(problem(wrongMethod, 405)).contains("another method");
    assertThat(wrongMethod.headers().firstValue("Allow")).contains("POST");
    assertThat(
            new String(raw("GET /%zz", "Connection: close").getInputStream().readAllBytes(), UTF_8))
        .startsWith("HTTP/1.1 400")
        .contains(HttpProblem.MEDIA_TYPE)
        .doesNotContain("Jetty", "%zz");
  }

  @Test
  void aRouteWithNoParametersPassesNoneOver() {
    String secret = served.token("fleet", AccessToken.Role.WORKER);
    assertThat(problem(post("/api/v1/lineage?dryRun=true", secret, "{}"), 400))
        .contains("takes no parameters");
    assertThat(problem(send(request("/metrics?pipeline=orders", secret)), 400))
        .contains("takes no parameters");
  }

  @Test
  void aPortThatIsTakenIsNamed() {
    ListenOptions taken =
        new ListenOptions(ListenOptions.LOOPBACK, served.url().getPort(), Optional.empty(), RATE);
    assertThatThrownBy(() -> new StoreServer(served.direct(), served.settings(), taken))
        .hasMessageContaining(
            "port " + taken.port() + ": address already in use. Choose another --port");
  }

  private HttpResponse<String> exhaust(String secret) {
    return Stream.generate(() -> post(FIND, secret, "{\"runId\": \"r\"}"))
        .filter(reply -> reply.statusCode() != 200)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void aRefusalArrivesWholeAlthoughTheBodyWasNotRead() throws IOException {
    Socket form = raw("POST /sign-in", "Sec-Fetch-Site: same-origin", "Content-Length: 330000");

    assertThat(new String(form.getInputStream().readAllBytes(), UTF_8))
        .startsWith("HTTP/1.1 413")
        .contains("Connection: close")
        .containsPattern("</html>\\s*$");
  }

  private static String heartbeat(Run run) {
    return """
        {"lease": {"runId": "%s", "attempt": 1}, "soFar": {"progress": {}, "touched": []}}
        """
        .formatted(run.context().runId());
  }

  /** Sends a request's head, and no body. */
  private Socket raw(String line, String... headers) throws IOException {
    Socket socket = closing(new Socket(InetAddress.getLoopbackAddress(), served.url().getPort()));
    String head = line + " HTTP/1.1\r\nHost: here\r\n" + String.join("\r\n", headers) + "\r\n\r\n{";
    socket.getOutputStream().write(head.getBytes(UTF_8));
    return socket;
  }
}
