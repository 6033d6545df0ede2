package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static dev.penstock.server.console.ConsoleScenario.fails;
import static dev.penstock.server.console.ConsoleScenario.pipeline;
import static dev.penstock.server.console.ConsoleScenario.reports;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PipelinePagesTest extends ConsoleTestBase {
  private static final String NAMES = "class=\"strong\" href=\"[^\"]*\">([^<]*)";

  @BeforeAll
  void applyThePolicy() {
    scene
        .store
        .policies()
        .apply(
            "pools: {warehouse: 1}\nprices: {currency: USD, million_rows: 1}", "For these tests");
  }

  @Test
  void listsWhatIsDeployedAndWhatWasOnlyLaunchedOrBackfilled() {
    scene.deploy(pipeline("list-nightly").cron("30 2 * * *").build());
    scene.run(RunRequest.builder(Definition.builder("list-once", "ad-hoc").build()), run -> {});
    scene.longBackfill("list-past");
    scene.run(pipeline("unlisted"), DAY, reports(1));
    ConsoleVisitor visitor = reader("list-*");

    ConsoleVisitor.Reply page = visitor.open("/pipelines");

    assertThat(page.all(NAMES)).containsExactly("list-nightly", "list-once", "list-past");
    assertThat(page.section("pipelines"))
        .contains("Daily at 02:30 UTC", "list-once Not deployed ad-hoc ✓ Succeeded");
    assertThat(visitor.open("/pipelines?name=ONCE").all(NAMES)).containsExactly("list-once");
    assertThat(visitor.open("/pipelines/list-past").section("definition"))
        .contains("outputs[gold.list-past].partition_key day");
    assertThat(visitor.get("/pipelines/unlisted").status()).isEqualTo(403);
    assertThat(visitor.get("/pipelines/list-none").status()).isEqualTo(404);
  }

  @Test
  void aPipelinesPageHasItsNextRunsDurationsAssetsAndDefinition() {
    scene.run(pipeline("hidden-source"), DAY, reports(1));
    Definition.Builder shown =
        pipeline("shown")
            .cron("0 3 1 1 *")
            .grain(Grain.DAY)
            .timezone(ZoneId.of("Asia/Singapore"))
            .timeout(Duration.ofMinutes(90))
            .input(Input.of("gold.hidden-source").onMissing(OnMissing.SKIP));
    scene.deploy(shown.build());
    for (int seconds : new int[] {10, 20, 90}) {
      scene.run(
          shown,
          DAY.plusDays(seconds),
          run -> {
            scene.pass(Duration.ofSeconds(seconds));
            (seconds == 90 ? fails("No.") : reports(1)).run(run);
          });
    }

    ConsoleVisitor.Reply page = reader("shown").open("/pipelines/shown");

    assertThat(page.section("upcoming"))
        .containsSubsequence("2026-12-31 19:00:00", "2026-12-31", "2027-12-31 19:00:00");
    assertThat(page.all("<rect[^>]*%\"><title>([^<]*)"))
        .containsExactly(
            "2026-07-13: Published, 10.0 s",
            "2026-07-23: Published, 20.0 s",
            "2026-10-01: Failed, 1 min 30 s");
    assertThat(page.section("assets"))
        .contains("Reads gold.hidden-source Unknown", "Writes gold.shown");
    assertThat(reader().open("/pipelines/shown").section("assets"))
        .contains("Reads gold.hidden-source ✓ Fresh");
    assertThat(page.section("definition"))
        .contains("schedule.expression 0 3 1 1 *", "runtime_config.timeout 1h30m");
  }

  @Test
  void theLaunchFormRefusesWhatItCannotUseAndKeepsWhatWasTyped() {
    scene.deploy(pipeline("strict").build());
    scene.run(pipeline("strict"), DAY, reports(1));
    scene.run(pipeline("undeployed"), DAY, reports(1));
    ConsoleVisitor visitor = approver();

    Map.of(
            Map.<String, String>of(), "400 Cannot launch strict: it writes partitions",
            Map.of("date", "2026-07-04", "from", "2026-07-04"),
                "400 Cannot launch strict: it is unclear",
            Map.of("date", "2026-02-30"), "400 Cannot read the date",
            Map.of("from", "2026-07-05", "to", "2026-07-04"), "400 Cannot",
            Map.of("from", "2026-07-04 03:00", "to", "2026-07-05"),
                "400 Cannot run strict: gold.strict is partitioned",
            Map.of("date", "2026-07-04", "parameters", "a=1\n\nb"),
                "400 Cannot launch strict: line 3",
            Map.of("date", "2026-07-04", "parameters", "a=1\na=2"),
                "400 Cannot launch strict: line 2",
            Map.of("date", "2026-07-04", "parameters", "a=${env:HOME}"), "409 Cannot ask for a run",
            Map.of("date", "2026-07-03"), "409 Cannot launch strict: run ")
        .forEach(
            (fields, expected) -> {
              ConsoleVisitor.Reply reply = visitor.submit("/pipelines/strict/launch", fields);
              assertThat(reply.status() + " " + reply.all("role=\"alert\">([^<]*)").get(0))
                  .startsWith(expected);
              fields.values().forEach(typed -> assertThat(reply.html()).contains(typed));
            });
    assertThat(scene.store.runs().list("strict", 9)).hasSize(1);
    assertThat(visitor.submit("/pipelines/undeployed/launch", Map.of("date", "2026-07-04")).text())
        .contains("it is not deployed", "pipeline deploy");
  }

  @Test
  void launchesAnIntervalWithParametersAndReprocessesWithAReason() {
    scene.deploy(pipeline("launched").build());
    ConsoleVisitor visitor = approver();
    Map<String, String> fields =
        new HashMap<>(
            Map.of(
                "from",
                "2026-07-03",
                "to",
                "2026-07-05",
                "parameters",
                "region = eu\r\nfilter=a=b"));

    String first = visitor.submit("/pipelines/launched/launch", fields).location();
    assertThat(visitor.submit("/pipelines/launched/launch", fields).location()).isEqualTo(first);
    scene.work(reports(1), "launched");
    fields.put("reason", "Late rows");
    String second = visitor.submit("/pipelines/launched/launch", fields).location();

    assertThat(visitor.open(first).text())
        .contains(
            "launched 2026-07-03 to 2026-07-04 ✓ Published",
            "filter=a=b region=eu",
            "Asked by data-steward");
    assertThat(visitor.open(second).text()).contains("Reason Reprocessing", "Late rows");
  }

  @ParameterizedTest
  @EnumSource(AccessToken.Role.class)
  void aRoleIsOfferedAndAllowedTheSameFormsAndLogs(AccessToken.Role role) throws IOException {
    boolean steers = role != AccessToken.Role.READER;
    boolean decides = steers && role != AccessToken.Role.WORKER;
    String name = "for-" + role.word();
    String page = "/pipelines/" + name;
    scene.deploy(pipeline(name).build());
    RunRecord run = scene.run(pipeline(name), DAY.minusDays(1), reports(1));
    scene.print(run.runId(), "A cell\n");
    ConsoleVisitor visitor = scene.signedIn(role.word(), role);

    assertThat(visitor.open("/runs/" + run.runId()).section("log"))
        .contains(steers ? "A cell" : "takes the role");
    assertThat(visitor.open(page).all("id=\"(launch)\"")).hasSize(steers ? 1 : 0);
    assertThat(visitor.open(page).all("id=\"(pause)\"")).hasSize(decides ? 1 : 0);
    assertThat(visitor.submit(page + "/launch", Map.of("date", DAY.toString())).status())
        .isEqualTo(steers ? 303 : 403);
    assertThat(visitor.submit(page + "/pause", "Upkeep").status()).isEqualTo(decides ? 303 : 403);
    assertThat(visitor.open(page).all("id=\"(paused)\"")).hasSize(decides ? 1 : 0);
    assertThat(visitor.submit(page + "/resume", "").status()).isEqualTo(decides ? 303 : 403);
    assertThat(scene.store.runs().list(name, 9)).hasSize(steers ? 2 : 1);
  }

  @Test
  void noFormOfAPipelineWorksWithoutItsProofOrOutsideTheScope() {
    scene.deploy(pipeline("guarded").build());
    Map<String, String> fields = Map.of("date", DAY.toString(), "reason", "Mine now");
    ConsoleVisitor neighbour = scene.signedIn("neighbour", AccessToken.Role.ADMIN, "ours");

    for (String form : List.of("launch", "pause", "resume")) {
      assertThat(
              approver()
                  .post("/pipelines/guarded/" + form, fields, ConsoleVisitor.OWN_SITE)
                  .status())
          .isEqualTo(403);
      assertThat(neighbour.submit("/pipelines/guarded/" + form, fields).status()).isEqualTo(403);
    }
    assertThat(approver().open("/pipelines/guarded").text())
        .contains("It has no runs")
        .doesNotContain("Paused");
  }

  @Test
  void resumingCanSkipWhatAPauseMissed() {
    ConsoleVisitor visitor = approver();
    for (String name : List.of("missed-run", "missed-skip")) {
      scene.deploy(pipeline(name).cron("0 * * * *").grain(Grain.HOUR).build());
      visitor.submit("/pipelines/" + name + "/pause", "Upkeep");
    }
    scene.pass(Duration.ofHours(2));
    assertThat(visitor.open("/pipelines/missed-run").section("upcoming"))
        .contains("The first firing that it missed");

    visitor.submit("/pipelines/missed-run/resume", "");
    visitor.submit("/pipelines/missed-skip/resume", Map.of("missed", "skip"));
    scene.served.direct().dispatch().openDue();

    assertThat(scene.store.runs().list("missed-run", 9)).hasSize(2);
    assertThat(scene.store.runs().list("missed-skip", 9)).isEmpty();
  }

  @Test
  void aPoolShowsWhoHoldsItAndWhoWaits() {
    List<String> seen = new ArrayList<>();
    scene.run(
        pipeline("holder").pool("warehouse"),
        DAY,
        run -> {
          scene.run(pipeline("waiter").pool("warehouse"), DAY, reports(1));
          seen.add(reader().open("/pools").section("pool-warehouse"));
          seen.add(reader("waiter").open("/pools").section("pool-warehouse"));
          reports(1).run(run);
        });

    assertThat(seen.get(0))
        .containsSubsequence(
            "1 of 1 place taken", "1 waiting", "holder", "Holds a place", "waiter", "Waits");
    assertThat(seen.get(1)).contains("waiter", "1 run not listed").doesNotContain("holder");
  }

  @Test
  void costIsShownByMonthOwnerPipelineRunAndBackfill() {
    Definition.Builder dear =
        Definition.builder("paid-dear", "finance")
            .output(Output.of("gold.dear").partitionKey("day"));
    RunRecord run = scene.run(dear, DAY, reports(3_000_000));
    scene.run(pipeline("paid-cheap"), DAY, reports(1_000_000));
    Backfill backfill =
        scene.runtime.backfill(
            BackfillRequest.builder(dear.build(), DAY.plusDays(1), DAY.plusDays(4))
                .parallelism(1)
                .budget(new BigDecimal(7))
                .build(),
            reports(3_000_000));
    ConsoleVisitor visitor = reader("paid-*");

    ConsoleVisitor.Reply page = visitor.open("/cost");
    assertThat(page.section("by-month")).contains("2026-08 10.00 USD");
    assertThat(page.section("by-owner"))
        .containsSubsequence("finance 9.00 USD", "data-team 1.00 USD");
    assertThat(page.section("by-pipeline"))
        .containsSubsequence("paid-dear 9.00 USD", "paid-cheap 1.00 USD");
    assertThat(visitor.open("/cost?owner=data-team").section("total")).contains("Total 1.00 USD");
    assertThat(visitor.open("/cost?to=2026-07").text()).contains("No attempt");
    assertThat(visitor.open("/runs/" + run.runId()).text()).contains("Cost 3.00 USD");
    assertThat(visitor.open("/pipelines/paid-dear").text())
        .contains("This month 9.00 USD for 3 runs");
    assertThat(visitor.open("/backfills/" + backfill.id()).section("cost"))
        .contains("Spent 6.00 USD", "Estimate for the rest 6.00 USD", "Budget 7.00 USD");
    assertThat(visitor.open("/backfills").text()).contains("At its budget");
    assertThat(visitor.open("/").section("backfills")).contains("At its budget", "--budget AMOUNT");
  }

  @Test
  void aLongLogOpensAtItsEndAndCanBeReadFromItsStart() throws IOException {
    String runId = scene.claim("talkative", "worker-1").runId();
    scene.print(runId, "The first line\n" + "A line between\n".repeat(20_000) + "The last line\n");
    ConsoleVisitor visitor = approver();
    String page = "/runs/" + runId;

    assertThat(visitor.open(page).section("log"))
        .contains("The last line", "From the start")
        .doesNotContain("The first line");
    ConsoleVisitor.Reply start = visitor.open(page + "?attempt=1&offset=0");
    assertThat(start.section("log")).contains("The first line").doesNotContain("The last line");
    assertThat(visitor.open(start.next()).section("log")).contains("The last line");
    assertThat(visitor.get(page + "?attempt=2").status()).isEqualTo(404);
    assertThat(visitor.get(page + "?offset=-1").status()).isEqualTo(400);
  }
}
