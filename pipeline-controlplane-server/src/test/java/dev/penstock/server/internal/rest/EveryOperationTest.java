package dev.penstock.server.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.Assets;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses every documented operation, apart from the store's calls, on each database. */
class EveryOperationTest {
  private static final String EVENT =
      """
      {'eventType': 'COMPLETE', 'eventTime': '2026-07-01T10:00:00Z', 'producer': 'urn:tour',
       'schemaURL': 'https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/RunEvent',
       'run': {'runId': '0197c5a0-0000-7000-8000-000000000001'}, 'job': {'namespace': 'dbt', 'name': 'board'},
       'inputs': [{'namespace': 'file', 'name': '/data/rates'}], 'outputs': [{'namespace': 'file', 'name': '/data/board'}]}
      """;

  private ShopScenario shop;

  @ParameterizedTest
  @ValueSource(strings = {"SQLite", "PostgreSQL"})
  void coversTheDocument(String database, @TempDir Path folder) throws IOException {
    try (ShopScenario opened = new ShopScenario(database, folder)) {
      shop = opened;
      pipelines();
      runs();
      approvals();
      assets();
      backfills();
      audit();
      operations();
      streams();
      server();

      assertThat(shop.succeeded)
          .containsExactlyInAnyOrderElementsOf(
              StrictOpenApi.OPERATIONS.keySet().stream()
                  .filter(name -> !name.contains(StoreCall.ROOT))
                  .toList());
    }
  }

  private void pipelines() throws IOException {
    shop.deploy("orders");
    shop.deploy(
        "totals",
        "inputs: [{asset: orders.sales}, {asset: rates, external: true, location: /data/rates}]");
    assertThat(shop.reader.all("/pipelines?limit=1"))
        .map(each -> text(each, "/pipelineId"))
        .containsExactly("orders", "totals");
    assertThat(text(shop.reader.get("/pipelines/orders").ok(), "/owner")).isEqualTo("sales-team");
  }

  private void runs() {
    String first = shop.request("orders", "2026-07-01", "5");
    assertThat(text(shop.worker.because("/runs/" + first + "/cancel", "too early").ok(), "/status"))
        .isEqualTo("CANCELLED");
    String second = text(shop.worker.because("/runs/" + first + "/retry", "now").ok(), "/runId");
    shop.work("orders");
    assertThat(text(shop.show(second), "/publication")).isEqualTo("PUBLISHED");
    assertThat(shop.show(second))
        .isEqualTo(
            StrictOpenApi.parse(shop.served.direct().runs().find(second).orElseThrow().toJson()));
    String log = "/runs/" + second + "/log?attempt=1";
    assertThat(shop.approver.get(log).ok().get("page").isNull()).isTrue();
    shop.worker.send("POST", RestEndpoint.ROOT + log, new byte[] {'o', 'k', '\n'}).ok();
    assertThat(text(shop.approver.get(log).ok(), "/page/text")).isEqualTo("ok\n");
    String downstream = shop.run("totals", "2026-07-01", "5");

    assertThat(shop.reader.all("/runs?limit=2"))
        .map(each -> text(each, "/runId"))
        .containsExactly(downstream, second, first);
    assertThat(shop.reader.get("/runs?status=cancelled").each("runId")).containsExactly(first);
    assertThat(shop.reader.get("/runs?pipeline=orders&publication=PUBLISHED").each("runId"))
        .containsExactly(second);
    assertThat(shop.reader.get("/pipelines/orders/runs").each("runId"))
        .containsExactly(second, first);
    assertThat(shop.reader.get("/pipelines/orders/runs?status=SUCCEEDED").each("runId"))
        .containsExactly(second);
  }

  private void approvals() {
    List<String> blocked =
        Stream.of(1, 2, 3, 4).map(day -> shop.request("orders", "2026-07-0" + day, "-1")).toList();
    shop.work("orders");
    List<String> asked = blocked.stream().map(id -> text(shop.show(id), "/approvalId")).toList();
    assertThat(shop.reader.get("/approvals").each("approvalId"))
        .containsExactlyInAnyOrderElementsOf(asked);
    assertThat(text(shop.reader.get("/approvals/" + asked.get(0)).ok(), "/subject"))
        .isEqualTo(blocked.get(0));

    shop.approver.because("/runs/" + blocked.get(0) + "/approve", "a refund").ok();
    shop.approver.because("/runs/" + blocked.get(1) + "/reject", "a typo").ok();
    shop.approver.because("/approvals/" + asked.get(2) + "/approve", "a refund").ok();
    shop.approver.because("/approvals/" + asked.get(3) + "/reject", "a typo").ok();

    assertThat(blocked)
        .map(id -> text(shop.show(id), "/publication"))
        .containsExactly("PUBLISHED", "REJECTED", "PUBLISHED", "REJECTED");
    assertThat(
            shop.served
                .settings()
                .home()
                .resolve("assets/orders.sales/current/date=2026-07-01/sales.csv"))
        .hasContent("amount\n-1");
    assertThat(shop.reader.get("/approvals?all=false").each("state")).isEmpty();
    assertThat(shop.reader.get("/approvals?all=true").each("decidedBy"))
        .hasSize(4)
        .containsOnly("data-steward");
  }

  private void assets() {
    Assets direct = shop.served.direct().assets();
    assertThat(
            direct
                .invalidate("orders.sales", Partition.parse("date=2026-07-03"), "wrong rates")
                .state())
        .isEqualTo(AssetState.INVALID);
    assertThat(direct.deprecate("totals.sales", "moved").deprecation()).isPresent();
    String orders = "/assets/orders.sales";

    assertThat(shop.reader.all("/assets?limit=1"))
        .map(each -> text(each, "/asset"))
        .containsExactly("orders.sales", "totals.sales");
    assertThat(text(shop.reader.get(orders).ok(), "/consumers/0/name")).isEqualTo("totals");
    assertThat(shop.reader.all(orders + "/materializations?limit=2")).hasSize(5);
    assertThat(shop.reader.get(orders + "/materializations?partition=2026-07-01").each("current"))
        .containsExactly("true", "false");
    assertThat(shop.reader.all(orders + "/materializations?current=true&limit=1"))
        .map(each -> text(each, "/partition"))
        .containsExactly("date=2026-07-03", "date=2026-07-01");
    assertThat(shop.reader.get("/assets/totals.sales/lineage").ok().findValuesAsText("from"))
        .containsExactlyInAnyOrder("orders.sales", "rates");
    assertThat(
            text(
                shop.reader.get(orders + "/impact?partition=date=2026-07-01").ok(),
                "/nodes/1/partitions/0/stale"))
        .isEqualTo("true");
    assertThat(
            shop.reader.get(orders + "/impact?partition=2026-07-03").ok().at("/nodes/1/partitions"))
        .isEmpty();
    assertThat(text(shop.reader.get("/assets/rates/impact").ok(), "/edges/0/to"))
        .isEqualTo("totals.sales");

    assertThat(text(shop.reader.get("/assets/totals.sales/explain").ok(), "/upstream/0/asset"))
        .isEqualTo("orders.sales");
    JsonNode replaced = shop.reader.get(orders + "/explain?partition=2026-07-01").ok();
    assertThat(text(replaced, "/version/approvals/0/reason")).isEqualTo("a refund");
    assertThat(replaced.at("/version/superseded")).hasSize(1);
    assertThat(text(shop.reader.get(orders + "/explain").ok(), "/version/invalidation/reason"))
        .isEqualTo("wrong rates");
    assertThat(shop.reader.get(orders + "/explain?partition=2026-07-02").ok().get("withheld"))
        .hasSize(1);
    assertThat(
            text(
                shop.reader.get(orders + "/explain?partition=2026-07-01&asOf=2020-01-01").ok(),
                "/version"))
        .isEqualTo("null");
    assertThat(shop.reader.get("/quality-results?outcome=failed").each("id"))
        .hasSize(4)
        .containsOnly("amount_minimum");
  }

  private void backfills() {
    assertThat(text(shop.admin.putPolicy("backfill: {max_days: 1}").ok(), "/appliedBy"))
        .isEqualTo("platform");
    assertThat(text(shop.reader.get("/policy").ok(), "/yaml")).isEqualTo("backfill: {max_days: 1}");
    String approved = backfill("fail");
    String rejected = backfill("1");
    String cancelled = backfill("2");

    assertThat(text(shop.approver.because(approved + "/approve", "needed").ok(), "/status"))
        .isEqualTo("OPEN");
    shop.approver.because(rejected + "/reject", "not needed").ok();
    shop.worker.because(cancelled + "/cancel", "a mistake").ok();
    shop.work("orders");

    assertThat(shop.reader.all("/backfills?limit=2"))
        .map(each -> text(each, "/status"))
        .containsExactly("CANCELLED", "REJECTED", "COMPLETE");
    assertThat(shop.reader.get(approved).ok().get("troubled"))
        .map(run -> text(run, "/status"))
        .containsExactly("FAILED", "FAILED");
    assertThat(text(shop.worker.post(approved + "/retry", "").ok(), "/counts/pending"))
        .isEqualTo("2");
  }

  private String backfill(String amount) {
    ValidatingApiClient.Reply reply =
        shop.worker.post(
            "/backfills",
            "{'pipeline': 'orders', 'from': '2026-06-01', 'to': '2026-06-02', 'parameters': {'amount': '%s'}}"
                .formatted(amount));
    assertThat(text(reply.is(201), "/status")).isEqualTo("WAITING");
    return reply
        .http()
        .headers()
        .firstValue("Location")
        .orElseThrow()
        .substring(RestEndpoint.ROOT.length());
  }

  private void audit() {
    assertThat(shop.reader.get("/audit?subject=policy").each("action"))
        .containsExactly("policy.applied");
    List<JsonNode> decided =
        shop.reader.all("/audit?actor=data-steward&action=approval&since=2020-01-01&limit=4");
    assertThat(decided).hasSize(6);
    assertThat(
            shop.reader
                .get("/audit?actor=data-steward&action=approval&before=" + decided.get(1).get("id"))
                .each("id"))
        .hasSize(4);
    assertThat(shop.reader.get("/audit?until=2020-01-01T00:00:00%2B02:00").each("id")).isEmpty();
    assertThat(shop.reader.get("/audit?since=9000-01-01").each("id")).isEmpty();
  }

  private void operations() {
    shop.admin.putPolicy("{pools: {warehouse: 2}, prices: {currency: EUR, gigabyte: 1e9}}").ok();
    assertThat(
            text(
                shop.approver.because("/pipelines/orders/pause", "upkeep").ok(), "/pause/pausedBy"))
        .isEqualTo("data-steward");
    shop.approver.because("/pipelines/ordres/pause", "upkeep").is(404);
    assertThat(shop.reader.get("/pauses").each("reason")).containsExactly("upkeep");
    JsonNode plan =
        shop.worker
            .post(
                "/backfills",
                "{'pipeline': 'orders', 'from': '2026-05-01', 'to': '2026-05-02', 'budget': 0.5, 'dryRun': true}")
            .ok();
    assertThat(text(plan, "/waitingFor")).endsWith("(paused by data-steward: upkeep)");
    assertThat(text(plan, "/cost/estimate/runs")).isEqualTo("2");
    assertThat(text(plan, "/cost/atBudget")).isEqualTo("true");
    assertThat(
            text(
                shop.approver.post("/pipelines/orders/resume", "{'skipMissed': true}").ok(),
                "/wasPaused"))
        .isEqualTo("true");
    assertThat(shop.reader.get("/pools").each("size")).containsExactly("2");
    String longAgo = YearMonth.now(ZoneOffset.UTC).minusMonths(100).toString();
    assertThat(shop.reader.get("/costs?pipeline=totals&from=" + longAgo).ok().get("items"))
        .singleElement()
        .satisfies(
            row ->
                assertThat(row.get("cost").asLong())
                    .isEqualTo(row.get("bytes").asLong())
                    .isPositive());
  }

  private void streams() throws IOException {
    ScriptedStream stream = ScriptedStream.started(shop.served.direct(), shop.stream());
    stream.commit(stream.next(Instant.EPOCH, Instant.EPOCH));
    stream.report(5);
    assertThat(shop.reader.get("/streams").each("lagOffsets")).containsExactly("4");
    assertThat(text(shop.reader.get("/streams/cases").ok(), "/partitions/0/end")).isEqualTo("5");
    shop.reader.get("/streams/orders").is(404);
    shop.reader.because("/streams/cases/stop", "upkeep").is(403);
    shop.worker.post("/streams/cases/reset", "{'to': 'latest', 'reason': 'bad input'}").is(409);
    assertThat(text(shop.worker.because("/streams/cases/stop", "upkeep").ok(), "/next"))
        .startsWith("It was told to stop");
    stream.submit(stream.next(Instant.EPOCH, ScriptedStream.breaking(2, Optional.empty())));

    assertThat(shop.reader.get("/streams/cases").ok().get("lagOffsets").isNull()).isTrue();
    assertThat(shop.reader.all("/streams/cases/history?limit=1"))
        .map(each -> text(each, "/asset") + " " + text(each, "/publication"))
        .containsExactly(
            "silver.notes BLOCKED",
            "silver.cases BLOCKED",
            "silver.notes PUBLISHED",
            "silver.cases PUBLISHED");
    shop.reader.get("/streams/cases/history?cursor=x").is(400);
    shop.worker.post("/streams/cases/reset", "{'to': 'soon', 'reason': 'bad input'}").is(400);
    shop.worker
        .post("/streams/cases/reset", "{'to': 'latest', 'dropState': true, 'reason': 'skip'}")
        .is(409);
    String reset =
        text(
            shop.worker
                .post("/streams/cases/reset", "{'to': '2026-07-01', 'reason': 'bad input'}")
                .ok(),
            "/approvalId");

    // The subject of a reset begins with "stream:", which must not bring it into this scope.
    ValidatingApiClient other = shop.as("other-team", AccessToken.Role.APPROVER, "stream*");
    assertThat(other.get("/streams").each("pipelineId")).isEmpty();
    assertThat(other.get("/audit").each("subject")).isEmpty();
    other.get("/streams/cases").is(403);
    other.because("/streams/cases/stop", "upkeep").is(403);
    other.because("/approvals/" + reset + "/approve", "fine").is(403);
    other.get("/approvals/stream:cases").is(403);
    ValidatingApiClient own = shop.as("case-team", AccessToken.Role.APPROVER, "cases");
    assertThat(text(own.because("/approvals/" + reset + "/approve", "fine").ok(), "/kind"))
        .isEqualTo("RESET");
    assertThat(own.get("/audit?subject=cases&action=approval").each("action"))
        .containsExactly("approval.approved", "approval.requested");
  }

  private void server() {
    assertThat(text(shop.anonymous().send("GET", "/health", new byte[0]).ok(), "/status"))
        .isEqualTo("UP");
    assertThat(text(shop.reader.get("/openapi.json").ok(), "/openapi")).startsWith("3.1");
    assertThat(shop.reader.send("GET", "/metrics", new byte[0]).http().body()).contains("# TYPE");
    assertThat(text(shop.worker.post("/lineage-events", EVENT).ok(), "/recorded"))
        .isEqualTo("true");
    assertThat(shop.worker.post("/lineage", EVENT).ok().has("recorded")).isTrue();
    assertThat(
            shop.reader.get("/assets/rates/impact").ok().get("edges").findValuesAsText("producer"))
        .containsExactlyInAnyOrder("totals", "dbt/board");
  }

  private static String text(JsonNode json, String pointer) {
    return json.requiredAt(pointer).asText();
  }
}
