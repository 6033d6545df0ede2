package dev.penstock.server.metrics;

import static dev.penstock.server.ServerWithWorker.pipeline;
import static dev.penstock.server.ServerWithWorker.writes;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.boundary.Boundary;
import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.server.ServerWithWorker;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.store.stream.ScriptedStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the alert rules, the dashboard and the manual to what a server emits. */
class MonitoringTest {
  private static final Path FOLDER = Path.of("..", "monitoring");
  private static final Path RULES = FOLDER.resolve("alerts.yml");
  private static final Path RULE_TESTS = FOLDER.resolve("alerts.test.yml");
  private static final Path DASHBOARD = FOLDER.resolve("dashboard.json");
  private static final Path MANUAL = Path.of("..", "docs", "guides", "monitoring.md");
  private static final String METRIC = "\\b(pipeline_\\w+?)(?:_count|_sum|_max)?\\b";

  @TempDir static Path scratch;
  private static MetricsScrape scrape;

  /** A scrape names only the metrics that have a series, so this store has one of everything. */
  @BeforeAll
  static void scrapeATroubledStore() {
    SqliteFixture file = new SqliteFixture(scratch);
    try (ServerWithWorker here = new ServerWithWorker(file, scratch)) {
      here.served.setTime(Instant.parse("2026-07-10T12:00:00Z"));
      here.served.direct().outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
      Definition.Builder orders =
          pipeline("orders", "gold.orders").cron("0 13 * * *").notify("oncall");
      here.deploy(
          orders,
          pipeline(
              "report",
              "gold.report",
              Input.of("gold.orders").freshnessRequired(Duration.ofHours(30))));
      here.run(orders, 1, writes("1"));
      here.run(
          orders,
          2,
          run -> {
            throw new JobFailure(FailureClass.BAD_DATA, "The supplier said no.");
          });
      here.run(
          Definition.builder("gated", "data-team")
              .output(
                  Output.of("checked").partitionKey("day").contractText(ServerWithWorker.CONTRACT)),
          1,
          writes("id\n1\n1\n"));
      here.served.direct().policies().apply("pools: {warehouse: 1}", "load");
      here.served.direct().pauses().pause("gated", "upkeep");
      String token = here.served.token("prometheus", AccessToken.Role.READER);
      MetricsScrape.of(here, token);

      // Only a table sink leaves a publication pending, and that would need a database server.
      here.run(pipeline("loads", "rows"), 1, writes("1"));
      Jdbi.create(file.variables().get("PIPELINE_STORE"))
          .useHandle(
              handle ->
                  handle.execute(
                      "UPDATE pipeline_run SET publication = 'PUBLISHING' WHERE pipeline_id = 'loads'"));

      CallRelay deaf =
          (call, arguments) -> {
            if (call.name().equals("workers.renew")) {
              throw new StoreUnavailable("Cannot use the store: the connection was reset.");
            }
            return call.invoke(here.served.direct(), arguments);
          };
      Job stalls =
          run ->
              Boundary.of("smtp")
                  .in(run)
                  .effect(
                      "mail",
                      () -> {
                        here.served.setTime(Instant.parse("2026-07-10T15:00:00Z"));
                        here.served.direct().dispatch().openDue();
                        ScriptedStream stream =
                            ScriptedStream.started(here.served.direct(), stream());
                        stream.commit(
                            stream.next(Instant.parse("2026-07-10T14:59:00Z"), Instant.EPOCH));
                        stream.report(5);
                        scrape = MetricsScrape.of(here, token);
                      });
      here.through(deaf, Map.of())
          .execute(
              RunRequest.builder(Definition.builder("silent", "data-team").build())
                  .date(LocalDate.of(2026, 7, 1))
                  .build(),
              stalls);
    }
  }

  @Test
  void everyMetricThatIsNamedIsEmittedAndTheManualHasThemAll() throws IOException {
    Set<String> emitted = all("# TYPE " + METRIC, scrape.text());
    for (Path file : List.of(RULES, RULE_TESTS, DASHBOARD)) {
      assertThat(all(METRIC, Files.readString(file)))
          .as("%s", file)
          .isNotEmpty()
          .isSubsetOf(emitted);
    }
    assertThat(all(METRIC, Files.readString(MANUAL))).isEqualTo(emitted);
  }

  @Test
  void aStreamHasOneHealthItsLagAndItsTotals() {
    assertThat(scrape.text())
        .contains(
            "pipeline_stream_health{health=\"healthy\",pipeline=\"cases\"} 1.0",
            "pipeline_stream_health{health=\"down\",pipeline=\"cases\"} 0.0",
            "pipeline_stream_lag_offsets{pipeline=\"cases\"} 4.0",
            "pipeline_stream_records_total{pipeline=\"cases\"} 1.0");
  }

  @Test
  void alertsPointToSectionsThatTheRunbookHas() throws IOException {
    assertThat(all("## (.*)", Files.readString(MANUAL.resolveSibling("runbook.md"))))
        .map(
            heading ->
                "docs/guides/runbook.md#" + heading.toLowerCase(Locale.ROOT).replace(' ', '-'))
        .containsAll(all("runbook: (.*)", Files.readString(RULES)));
  }

  @Test
  void prometheusFindsNoFaultInAScrape() throws Exception {
    assertThat(Promtool.run(scratch, scrape.text(), "check", "metrics")).isBlank();
  }

  @Test
  void eachAlertFiresAndStaysQuietWhenItShould() throws Exception {
    Set<String> alerts = all("- alert: (\\w+)", Files.readString(RULES));
    String tests = Files.readString(RULE_TESTS);
    assertThat(all("alertname: (\\w+)\\s+exp_alerts:\\n", tests)).isEqualTo(alerts);
    assertThat(all("alertname: (\\w+), exp_alerts: \\[]", tests)).isEqualTo(alerts);
    assertThat(Files.readString(MANUAL)).contains(alerts);

    assertThat(Promtool.run(scratch, "", "check", "rules", RULES.toString()))
        .contains(alerts.size() + " rules found");
    assertThat(Promtool.run(scratch, "", "test", "rules", RULE_TESTS.toString()))
        .contains("SUCCESS");
  }

  @Test
  void theDashboardsExpressionsParse() throws Exception {
    JsonNode dashboard = new ObjectMapper().readTree(DASHBOARD.toFile());
    assertThat(dashboard.findValues("datasource"))
        .map(each -> each.path("uid").asText())
        .containsOnly("${datasource}");
    List<Map<String, String>> rules =
        dashboard.findValuesAsText("expr").stream()
            .map(
                expr ->
                    Map.of("record", "panel:query", "expr", expr.replace("$__rate_interval", "5m")))
            .toList();
    Path file = scratch.resolve("panels.yml");
    Files.writeString(
        file, JsonCodec.write(Map.of("groups", List.of(Map.of("name", "panels", "rules", rules)))));

    assertThat(rules).isNotEmpty();
    assertThat(Promtool.run(scratch, "", "check", "rules", "--lint=none", file.toString()))
        .contains(rules.size() + " rules found");
  }

  @Test
  void aMetricStopsAtItsLimitAndTheScrapeSaysSo(@TempDir Path folder) {
    assertThat(scrape.samples("metrics_truncated")).containsExactly("0");
    SqliteFixture file = new SqliteFixture(folder);
    try (ServerWithWorker here = new ServerWithWorker(file, folder)) {
      Jdbi.create(file.variables().get("PIPELINE_STORE"))
          .useHandle(
              handle ->
                  handle.execute(
                      """
                      WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
                      INSERT INTO pipeline_approval (approval_id, kind, subject, pipeline_id, waived_checks,
                        policy_version, decisions, state, requested_by, requested_at)
                      SELECT i, 'DEPLOY', i, 'p' || i, '[]', 0, '[]', 'PENDING', 'night-shift', 0 FROM n
                      """));
      MetricsScrape large =
          MetricsScrape.of(here, here.served.token("prometheus", AccessToken.Role.READER));

      assertThat(large.samples("approvals_pending")).hasSize(20_000);
      assertThat(large.samples("metrics_truncated")).containsExactly("1");
    }
  }

  private static Set<String> all(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .collect(toSet());
  }

  private static Definition stream() throws IOException {
    return Definition.load(
        Files.writeString(
            scratch.resolve("cases.yaml"), "owner: data-team\n" + ScriptedStream.YAML));
  }
}
