package dev.penstock.server.metrics;

import static dev.penstock.server.Watched.pipeline;
import static dev.penstock.server.Watched.writes;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.internal.shaded.jackson.databind.ObjectMapper;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.server.Watched;
import dev.penstock.testkit.fixture.SqliteFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
  private static final Path MANUAL = Path.of("..", "docs", "monitoring.md");
  private static final String METRIC = "\\b(pipeline_\\w+?)(?:_count|_sum)?\\b";

  @TempDir static Path scratch;
  private static Scrape scrape;

  @BeforeAll
  static void scrapeAServer() {
    try (Watched here = new Watched(new SqliteFixture(scratch), scratch)) {
      here.run(pipeline("orders", "gold.orders"), 1, writes("1"));
      String token = here.served.token("prometheus", AccessToken.Role.READER);
      Scrape.of(here, token);
      scrape = Scrape.of(here, token);
    }
  }

  @Test
  void everyMetricThatIsNamedIsEmittedAndTheManualHasThemAll() throws IOException {
    Set<String> emitted = all("# TYPE (\\w+)", scrape.text());
    for (Path file : List.of(RULES, RULE_TESTS, DASHBOARD)) {
      assertThat(all(METRIC, Files.readString(file)))
          .as("%s", file)
          .isNotEmpty()
          .isSubsetOf(emitted);
    }
    assertThat(all(METRIC, Files.readString(MANUAL))).isEqualTo(emitted);
  }

  @Test
  void alertsPointToSectionsThatTheRunbookHas() throws IOException {
    assertThat(all("## (.*)", Files.readString(MANUAL.resolveSibling("runbook.md"))))
        .map(heading -> "docs/runbook.md#" + heading.toLowerCase(Locale.ROOT).replace(' ', '-'))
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
    try (Watched here = new Watched(file, folder)) {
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
      Scrape large = Scrape.of(here, here.served.token("prometheus", AccessToken.Role.READER));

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
}
