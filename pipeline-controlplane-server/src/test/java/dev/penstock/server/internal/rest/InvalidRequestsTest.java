package dev.penstock.server.internal.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Arrival;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InvalidRequestsTest {
  private static final String RUNS = "/api/v1/pipelines/orders/runs";

  private static ShopScenario shop;
  private static String blocked;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    shop = new ShopScenario(folder);
    shop.deploy("orders");
    shop.deploy("billing");
    blocked = shop.run("orders", "2026-07-01", "-1");
    assertThat(shop.served.direct().assets().record(Arrival.of("rates", "/data/rates")).isFenced())
        .isFalse();
  }

  @AfterAll
  static void stop() {
    shop.close();
  }

  @Test
  void whatDoesNotExistIsNotFound() {
    for (RestEndpoint endpoint :
        endpoints().filter(each -> each.path().contains("{id}")).toList()) {
      for (String id : List.of("nothing", "no%20such%27name", "x".repeat(400))) {
        assertThat(call(shop.admin, endpoint, id).refused(404))
            .as(endpoint.path())
            .startsWith("Cannot ");
      }
    }
    assertThat(shop.reader.get("/runs/r-42").refused(404))
        .isEqualTo(
            "Cannot show a run: this store has no run 'r-42'. /api/v1/runs lists those that it has.");
    assertThat(
            shop.worker
                .post("/backfills", "{'pipeline': 'x', 'from': '2026-07-01', 'to': '2026-07-01'}")
                .refused(404))
        .contains("'x'");
  }

  @Test
  void noEndpointIgnoresWhatItDoesNotKnow() {
    for (RestEndpoint endpoint : endpoints().toList()) {
      String detail =
          shop.admin
              .sendJson(
                  endpoint.method().name(),
                  path(endpoint, "orders") + "?colour=red",
                  endpoint.hasBody() ? "{\"size\": 1}" : "")
              .refused(400);
      assertThat(detail).contains("unknown query parameter 'colour'");
      assertThat(detail.contains("unknown field 'size'")).isEqualTo(endpoint.hasBody());
    }
  }

  @Test
  void theRoleComesBeforeTheBody() {
    for (RestEndpoint endpoint : endpoints().filter(RestEndpoint::hasBody).toList()) {
      assertThat(
              shop.reader
                  .sendJson(endpoint.method().name(), path(endpoint, "nothing"), "{")
                  .refused(403))
          .contains("has the role reader");
    }
  }

  @Test
  void aTokenSeesAndChangesOnlyItsOwnPipelines() {
    ValidatingApiClient billing = shop.as("billing-team", AccessToken.Role.ADMIN, "billing");
    Map<String, String> ids =
        Map.of(
            "pipelines", "orders", "assets", "orders.sales", "runs", blocked, "approvals", blocked);
    ids.forEach(
        (kind, id) ->
            endpoints()
                .filter(each -> each.path().startsWith("/" + kind + "/{id}"))
                .forEach(
                    each ->
                        assertThat(call(billing, each, id).refused(403))
                            .contains("outside those")));

    assertThat(billing.get("/pipelines").each("pipelineId")).containsExactly("billing");
    assertThat(billing.get("/runs").each("runId")).isEmpty();
    assertThat(
            billing
                .post(
                    "/backfills",
                    "{'pipeline': 'orders', 'from': '2026-07-01', 'to': '2026-07-01'}")
                .refused(403))
        .contains("outside those");
    assertThat(billing.putPolicy("{}").refused(403)).contains("the whole store");
  }

  @Test
  void reportsAllMistakesAtOnce() {
    String body =
        "{'pipline': 'orders', 'from': '2026-02-30', 'to': 5, 'parallelism': 257, 'parameters': {'n': 1}, 'dryRun': 'yes'}";

    assertThat(shop.worker.post("/backfills?dryRun=true", body).refused(400))
        .isEqualTo(
            """
            Cannot ask for a backfill, 8 problems:
              unknown query parameter 'dryRun' (this route takes none)
              unknown field 'pipline' (closest: pipeline)
              from: cannot read the date '2026-02-30': there is no such day. The order is year, month, day.
              to: it must be text
              parallelism: it must be from 1 to 256
              parameters: it must be an object whose values are text
              dryRun: it must be true or false
              pipeline: it is missing from the body""");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          /runs?staus=FAILED                                  | 'staus' (closest: status)
          /runs?status=faild                                  | (closest: FAILED)
          /runs?status=FAILED&status=READY                    | given more than once
          /runs?status=                                       | it is empty
          /runs?pipeline=a%00b                                | 1 to 200 letters
          /runs?limit=0                                       | from 1 to 500
          /runs?limit=501                                     | from 1 to 500
          /runs?limit=4294967297                              | from 1 to 500
          /runs?limit=ten                                     | a whole number
          /runs?cursor=abc                                    | pass the 'next'
          /quality-results?cursor=7                           | pass the 'next'
          /approvals?all=1                                    | true or false
          /audit?since=yesterday                              | write a real one
          /audit?before=-1                                    | the id of an entry
          /assets/orders.sales/explain?partition=day=2026-07-01 | partitioned by date
          /assets/orders.sales/impact?partition=2026-07-01T05Z | Name the start of one
          /assets/orders.sales/materializations?partition=july | Cannot read the partition
          /assets/orders.sales/materializations?partition=2026-07-01&current=true | Leave out current
          /assets/rates/explain?partition=2026-07-01          | has no partitions
          """)
  void refusesAQuery(String path, String cause) {
    assertThat(shop.reader.get(path).refused(400)).contains(cause);
  }

  @Test
  void refusesAQueryThatCannotBeDecoded() throws IOException {
    // The client that the other tests use would not send it.
    URI url = shop.served.url();
    try (Socket socket = new Socket(url.getHost(), url.getPort())) {
      String secret = shop.served.token("by-hand", AccessToken.Role.READER);
      socket
          .getOutputStream()
          .write(
              ("GET /api/v1/audit?actor=50% HTTP/1.0\r\nAuthorization: Bearer "
                      + secret
                      + "\r\n\r\n")
                  .getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains(" 400 ", "write it as %25");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          date=2026-07-01                                  | not valid JSON at line 1
          ['2026-07-01']                                   | is not a JSON object
          null                                             | is not a JSON object
          {} {}                                            | not valid JSON
          {'key': 'a', 'key': 'b'}                         | repeats a field
          {'reprocess': ' '}                               | 1 to 2000 characters
          {'reprocess': true}                              | it must be text
          {'parameters': {'a b': 'c'}}                     | 1 to 200 letters
          {'parameters': {'pipeline.replay': 'r'}}         | a replay is launched
          {'date': '9999-12-31'}                           | check its year
          """)
  void refusesABody(String body, String cause) {
    assertThat(shop.worker.post("/pipelines/orders/runs", body).refused(400)).contains(cause);
  }

  @Test
  void repeatsNoCredential() {
    for (String body :
        List.of(
            "{'parameters': {'password': 'swordfish'}}",
            "{'key': swordfish}",
            "{'password=swordfish': 1}")) {
      assertThat(shop.worker.post("/pipelines/orders/runs", body).refused(400))
          .doesNotContain("swordfish");
    }
  }

  @Test
  void boundsABody() throws IOException {
    byte[] large = " ".repeat(JsonBody.MAX_BYTES + 1).getBytes(UTF_8);
    String deep =
        "{'key': " + "[".repeat(WireCodec.MAX_DEPTH) + "]".repeat(WireCodec.MAX_DEPTH) + "}";
    String wide =
        IntStream.range(0, 30).mapToObj(i -> "'f" + i + "': 1").collect(joining(",", "{", "}"));

    assertThat(
            shop.worker
                .with("Content-Encoding", "gzip")
                .send("POST", RUNS, gzip(large))
                .refused(413))
        .contains("1,048,576 bytes");
    assertThat(
            shop.worker.with("Content-Encoding", "br").send("POST", RUNS, new byte[0]).refused(415))
        .contains("gzip");
    assertThat(shop.worker.post("/pipelines/orders/runs", deep).refused(400))
        .contains("deeper than 64 levels");
    assertThat(
            shop.worker
                .post("/pipelines/orders/runs", "{'key': [" + "1,".repeat(10_000) + "1]}")
                .refused(400))
        .contains("10,000 JSON tokens");
    assertThat(shop.worker.post("/pipelines/orders/runs", wide).refused(400))
        .hasLineCount(22)
        .endsWith("and 10 more");
    assertThat(shop.worker.send("POST", RUNS, "{\"key\": \"é\"}".getBytes(ISO_8859_1)).refused(400))
        .contains("not UTF-8");
  }

  @Test
  void takesWhatCurlAndEditorsSend() {
    byte[] body =
        "\uFEFF{\"date\": \"2026-07-09\", \"from\": null, \"parameters\": {\"city\": \"Zürich & 100%\"}}"
            .getBytes(UTF_8);

    ValidatingApiClient.Reply reply =
        shop.worker
            .with("Content-Type", "application/x-www-form-urlencoded")
            .send("POST", RUNS, body);

    assertThat(reply.is(201).at("/parameters/city").asText()).isEqualTo("Zürich & 100%");
  }

  private static Stream<RestEndpoint> endpoints() {
    return RestRoutes.endpoints(shop.served.settings()).stream();
  }

  private static ValidatingApiClient.Reply call(
      ValidatingApiClient api, RestEndpoint endpoint, String id) {
    String target = endpoint.path().endsWith("/reset") ? ", \"to\": \"latest\"" : "";
    String body =
        endpoint.body().contains(RequestField.REASON)
            ? "{\"reason\": \"a test\"" + target + "}"
            : "";
    return api.sendJson(endpoint.method().name(), path(endpoint, id), body);
  }

  private static String path(RestEndpoint endpoint, String id) {
    return RestEndpoint.ROOT + endpoint.path().replace("{id}", id);
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }
}
