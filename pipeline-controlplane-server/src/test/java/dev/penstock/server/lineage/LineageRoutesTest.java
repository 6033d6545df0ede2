package dev.penstock.server.lineage;

import static dev.penstock.server.lineage.LineageEventJson.asset;
import static dev.penstock.server.lineage.LineageEventJson.ofJob;
import static dev.penstock.server.lineage.LineageEventJson.ofRun;
import static dev.penstock.server.lineage.LineageEventJson.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.UUID.randomUUID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.internal.shaded.openlineage.client.transports.ApiKeyTokenProvider;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpConfig;
import dev.penstock.internal.shaded.openlineage.client.transports.HttpTransport;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.ServerWithWorker;
import dev.penstock.support.LineageSpec;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the routes take, and from whom. */
class LineageRoutesTest extends LineageTestBase {
  @Override
  StoreFixture store(Path folder) {
    return new SqliteFixture(folder);
  }

  @Test
  void theJavaClientNeedsOnlyTheAddressAndAToken() throws Exception {
    record("orders");
    ApiKeyTokenProvider key = new ApiKeyTokenProvider();
    key.setApiKey(token);
    HttpConfig config = new HttpConfig();
    config.setUrl(here.served.url());
    config.setAuth(key);
    config.setCompression(HttpConfig.Compression.GZIP);
    OpenLineage model = new OpenLineage(URI.create("https://example.com/producer"));
    ZonedDateTime now = LineageEventJson.DAWN.atZone(ZoneId.of("Asia/Singapore"));
    var inputs = List.of(model.newInputDataset("file", "/drop/orders", null, null));

    HttpTransport transport = new HttpTransport(config);
    try {
      transport.emit(
          model.newRunEvent(
              now,
              OpenLineage.RunEvent.EventType.COMPLETE,
              model.newRun(randomUUID(), null),
              model.newJob("spark", "ran", null),
              inputs,
              null));
      transport.emit(model.newJobEvent(now, model.newJob("spark", "declared", null), inputs, null));
      transport.emit(model.newDatasetEvent(now, model.newStaticDataset("db", "t", null)));
    } finally {
      transport.close();
    }
    assertThat(consumers("orders")).containsExactly("spark/declared", "spark/ran");
  }

  @Test
  void eachKindThatTheStandardAllowsIsTaken() {
    List<LineageEventJson> events =
        List.of(
            ofRun("kinds", randomUUID(), "OTHER", 0)
                .reads(LineageEventJson.linked("a", "b", "c", "d")),
            ofRun("kinds", randomUUID(), "START", 1).without("eventType").writes(table("t")),
            ofJob("kinds", 2).reads(table("t")),
            LineageEventJson.ofDataset(table("t")));
    LineageSpec.require(events.stream().map(LineageEventJson::toString).toList());

    assertThat(events).map(this::send).containsExactly(true, true, true, false);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-07-01T06:00:00.123456",
        "2026-07-01 06:00:00.123456",
        "2026-07-01t06:00:00z",
        "2026-07-01T06:00:00+0530",
        "2026-07-01T06:00:00-03:30"
      })
  void timesAreTakenAsProducersWriteThem(String time) {
    assertThat(
            send(
                ofJob(time, 0)
                    .with("eventTime", time)
                    .with("outputs", Optional.empty())
                    .reads(table("t"))))
        .isTrue();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("malformed")
  void aMalformedEventIsRefusedByItsField(String cause, Object body) {
    HttpResponse<String> answer = post(token, body);

    assertThat(answer.body())
        .contains("Cannot take that event: " + cause)
        .doesNotContain("hunter2");
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
  }

  static Stream<Arguments> malformed() {
    Supplier<LineageEventJson> good =
        () -> ofRun("bad", randomUUID(), "START", 0).reads(table("t"));
    return Stream.of(
        Arguments.of("it is not one JSON object", ""),
        Arguments.of("it is not one JSON object", "[" + good.get() + "]"),
        Arguments.of("it is not valid JSON", "{\"inputs\": [hunter2"),
        Arguments.of("more follows the JSON object", good.get() + "\n" + good.get()),
        Arguments.of(
            "it nests deeper than 64 levels", "{\"x\":" + "[".repeat(64) + "]".repeat(64) + "}"),
        Arguments.of("'eventTime' is missing", good.get().without("eventTime")),
        Arguments.of("'eventTime' must be a time", good.get().with("eventTime", "hunter2")),
        Arguments.of(
            "'eventTime' must be a time",
            good.get().with("eventTime", "-999999999-01-01T00:00:00Z")),
        Arguments.of(
            "'eventTime' is more than a day ahead",
            good.get().with("eventTime", "9999-01-01T00:00:00Z")),
        Arguments.of("'producer' is missing", good.get().without("producer")),
        Arguments.of("'schemaURL' must be text", good.get().with("schemaURL", 2)),
        Arguments.of("'eventType' must be START, ", good.get().with("eventType", "hunter2")),
        Arguments.of("'run' is missing", good.get().without("run")),
        Arguments.of("'run.runId' is missing", good.get().with("run", Map.of())),
        Arguments.of(
            "'run.runId' must be a UUID", good.get().with("run", Map.of("runId", "hunter2"))),
        Arguments.of("'job' is missing", good.get().without("job")),
        Arguments.of("'job.name' is missing", good.get().with("job", Map.of("namespace", "dbt"))),
        Arguments.of("'inputs' must be an array", good.get().with("inputs", table("t"))),
        Arguments.of("'inputs[1]' must be an object", good.get().reads(table("t"), "hunter2")),
        Arguments.of(
            "'inputs[1].namespace' is missing", good.get().reads(table("t"), Map.of("name", "t"))),
        Arguments.of(
            "'outputs[0].name' must be 1 to 4,096 characters",
            good.get().writes(table("x".repeat(4_097)))),
        Arguments.of(
            "'outputs[0].facets.symlinks.identifiers[0].name' must be 1 to",
            good.get().writes(LineageEventJson.linked("a", "b", "c", " "))),
        Arguments.of(
            "'outputs' has more than 1,000 elements",
            good.get().with("outputs", Collections.nCopies(1_001, table("t")))),
        Arguments.of(
            "'dataset.name' is missing", LineageEventJson.ofDataset(Map.of("namespace", "db"))));
  }

  @Test
  void theLimitOfSizeHoldsForWhatGzipUnpacksTo() throws IOException {
    assertThat(send(ofJob("large", 0).reads(table("t")).with("x", "x".repeat((4 << 20) - 1_000))))
        .isTrue();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(ofJob("larger", 0).with("x", "x".repeat(4 << 20)).toString().getBytes(UTF_8));
    }

    HttpResponse<String> answer =
        ServerWithWorker.send(
            here.request("/api/v1/lineage", token)
                .header("Content-Encoding", "gzip")
                .POST(HttpRequest.BodyPublishers.ofByteArray(packed.toByteArray())));
    assertThat(answer.statusCode()).isEqualTo(413);
  }

  @Test
  void aTokenSendsOnlyWhatItsRoleAndScopeAllow() {
    record("bills");
    String billing = here.served.token("billing", AccessToken.Role.WORKER, "billing-*");

    assertThat(post(here.served.token("viewer", AccessToken.Role.READER), "not read").statusCode())
        .isEqualTo(403);
    assertThat(post(billing, ofJob("payroll", 0).reads(asset("bills"))).statusCode())
        .isEqualTo(403);
    assertThat(post(billing, ofJob("billing-mart", 0).reads(asset("bills"))).statusCode())
        .isEqualTo(200);
    send(ofJob("team/billing-x", 0).reads(asset("bills")));
    post(
        billing,
        ofJob("", 1).with("job", LineageEventJson.dataset("dbt/team", "billing-x")).reads());
    assertThat(consumers("bills")).containsExactly("dbt/billing-mart", "dbt/team/billing-x");
  }
}
