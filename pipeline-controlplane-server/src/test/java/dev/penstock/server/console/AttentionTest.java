package dev.penstock.server.console;

import static dev.penstock.server.console.ConsoleScenario.DAY;
import static dev.penstock.server.console.ConsoleScenario.pipeline;
import static dev.penstock.server.console.ConsoleScenario.reports;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.scheduling.DueRunDispatcher;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttentionTest extends ConsoleTestBase {
  private static final String CALM = "Nothing needs attention";

  @Test
  void aBlockedRunIsListedOnceWithItsCheckUntilItIsLaunchedAgain() {
    scene.blocked("blocked", DAY);
    ConsoleVisitor visitor = reader("blocked");

    ConsoleVisitor.Reply page = visitor.open("/");
    assertThat(page.section("approvals"))
        .contains(
            "Blocked blocked 2026-07-03", "id_unique: One id repeats.", "Approve it as it is");
    assertThat(page.section("failed")).isEmpty();
    assertThat(reader("another").open("/").text()).contains(CALM);

    scene.run(pipeline("blocked"), DAY, reports(1));
    assertThat(visitor.open("/").text()).contains(CALM);
  }

  @Test
  void aFailureIsMendedOnlyByALaterRunOfWhatItWasToPublish() {
    Supplier<RunRequest.Builder> request =
        () -> RunRequest.builder(pipeline("failing").build()).date(DAY);
    scene.run(request.get().parameter("file", "first"), reports(1));
    RunRecord failed =
        scene.run(
            request.get().parameter("file", "second"), ConsoleScenario.fails("It is cut short."));
    scene.run(pipeline("failing"), DAY.plusDays(1), reports(1));
    ConsoleVisitor visitor = reader("failing");

    assertThat(visitor.open("/").section("failed"))
        .contains("failing 2026-07-03", "Bad data: It is cut short.", "then retry it");
    assertThat(reader("another").open("/").text()).contains(CALM);

    RunRecord mended = scene.run(request.get().parameter("file", "third"), reports(1));
    assertThat(visitor.open("/").text()).contains(CALM);
    assertThat(visitor.open("/runs/" + failed.runId()).html())
        .contains(mended.runId() + "\">A later run");
  }

  @Test
  void aSilentWorkersRunAndEffectShowOnceItsLeaseRunsOut() {
    AttemptStore.AttemptLease lease = scene.claim("silent", "worker-7");
    RuntimeStore.of(scene.store).ledger().begin(lease, "mail the bank's desk", "try-1");
    ConsoleVisitor visitor = reader("silent");
    assertThat(visitor.open("/").text()).contains(CALM);

    scene.pass(Duration.ofMinutes(3));

    ConsoleVisitor.Reply page = visitor.open("/");
    assertThat(page.section("stuck"))
        .contains("Lease ran out", "worker-7 died", "start its job again", "for 1 min 0 s");
    assertThat(page.section("effects"))
        .contains("pipeline effects settle " + lease.runId() + " 'mail the bank'\\''s desk'");
    assertThat(reader("another").open("/").text()).contains(CALM);
  }

  @Test
  void whatNoWorkerTakesUpIsStuckAfterAWhile() throws SQLException {
    Definition due = pipeline("idle-due").build();
    scene.store.deployments().deploy(List.of(due));
    scene
        .served
        .direct()
        .runs()
        .request(
            "idle-due",
            UniqueIds.next(),
            ((DefaultRunRequest) RunRequest.builder(due).date(DAY).build()).ask());
    scene
        .store
        .runs()
        .retry(
            scene.run(pipeline("idle-ready"), DAY, ConsoleScenario.fails("No.")).runId(), "Again");
    scene.run(pipeline("idle-table"), DAY, reports(1));
    // Only a table that goes out of reach between the gate and its commit leaves a run like this.
    try (Connection connection =
            DriverManager.getConnection(scene.behind.variables().get("PIPELINE_STORE"));
        Statement statement = connection.createStatement()) {
      statement.execute(
          "UPDATE pipeline_run SET publication = 'PUBLISHING' WHERE pipeline_id = 'idle-table'");
    }
    ConsoleVisitor visitor = reader("idle-*");
    assertThat(visitor.open("/").section("stuck"))
        .contains("No worker idle-ready", "No worker will take it")
        .doesNotContain("idle-due", "idle-table");
    scene.pass(Duration.ofMinutes(5));

    assertThat(visitor.open("/").section("stuck"))
        .containsOnlyOnce("No worker idle-due")
        .containsOnlyOnce("No worker idle-ready")
        .contains("Publishing idle-table", "pipeline recover");
  }

  @Test
  void aRunThatAWorkerCouldNotLaunchIsStuckAtOnce() throws IOException {
    scene.deploy(scene.script("unlaunchable"));
    String failed = scene.run(pipeline("unlaunchable"), DAY, ConsoleScenario.fails("No.")).runId();
    scene.store.runs().retry(failed, "Again");

    new DueRunDispatcher(
            scene.served.direct(),
            order -> LaunchReport.refusal(ExitCode.INVALID, "Its jar is missing."))
        .work(Set.of("unlaunchable"), 1, true);

    assertThat(reader("unlaunchable").open("/").section("stuck"))
        .contains("unlaunchable 2026-07-03");
  }

  @Test
  void aRunThatWorkersKeepPassingOverIsStuckAlthoughItIsDueAgainAndAgain() throws IOException {
    scene.deploy(scene.script("passed-over"));
    String retry =
        scene
            .store
            .runs()
            .retry(
                scene.run(pipeline("passed-over"), DAY, ConsoleScenario.fails("No.")).runId(),
                "Again")
            .runId();
    ConsoleVisitor visitor = reader("passed-over");
    assertThat(visitor.open("/").section("under-way")).contains("passed-over 2026-07-03");

    for (int minute = 0; minute < 12; minute++) {
      scene.pass(Duration.ofMinutes(1));
      assertThat(
              scene
                  .served
                  .direct()
                  .dispatch()
                  .offer(
                      new DispatchStore.RunQueue(Optional.empty(), Set.of("passed-over"), true),
                      Set.of())
                  .order())
          .isPresent();
    }

    assertThat(visitor.open("/").section("stuck"))
        .contains("No worker passed-over", "pipeline runs launch " + retry);
  }

  @Test
  void aDueRunIsStuckSoonerIfNoRunIsRunning(@TempDir Path folder) {
    try (ConsoleScenario idle = new ConsoleScenario(store(folder), folder)) {
      idle.deploy(pipeline("unserved").build());
      idle.store
          .runs()
          .retry(
              idle.run(pipeline("unserved"), DAY, ConsoleScenario.fails("No.")).runId(), "Again");
      idle.pass(Duration.ofSeconds(30));
      ConsoleVisitor visitor = idle.signedIn("analyst", AccessToken.Role.READER);
      assertThat(visitor.open("/").section("stuck")).contains("If no worker serves unserved");

      idle.claim("occupying", "worker-1");
      assertThat(visitor.open("/").text()).contains(CALM);
    }
  }

  @Test
  void aWaitingRunSaysWhoWillStartIt() throws IOException {
    String yaml = "inputs: [{asset: gold.never}]\noutputs: [{asset: gold.%s, partition_key: day}]";
    RunRecord byHand =
        scene.run(
            RunRequest.builder(scene.define("who-hand", "data-team", yaml.formatted("a")))
                .date(DAY),
            reports(1));
    Backfill backfill =
        scene.runtime.backfill(
            BackfillRequest.builder(
                    scene.define("who-fill", "data-team", yaml.formatted("b")), DAY, DAY)
                .build(),
            reports(1));
    scene.deploy(scene.define("who-worker", "data-team", yaml.formatted("c")));
    approver().submit("/pipelines/who-worker/launch", Map.of("date", DAY.toString()));

    assertThat(reader("who-hand").open("/").section("waiting"))
        .contains("No worker will start it", "pipeline runs launch " + byHand.runId());
    assertThat(reader("who-fill").open("/").section("waiting"))
        .contains("No worker will start it", "pipeline backfills resume " + backfill.id());
    assertThat(reader("who-worker").open("/").section("waiting")).contains("A worker starts it");
  }

  @Test
  void listsTheOldestOfTheRunsThatWait() {
    for (int day = 0; day < 21; day++) {
      scene.run(pipeline("patient").input(Input.of("gold.never")), DAY.plusDays(day), reports(1));
      scene.pass(Duration.ofSeconds(1));
    }

    ConsoleVisitor.Reply page = reader("patient").open("/");

    assertThat(page.text()).contains("20+ Waiting runs");
    assertThat(page.section("waiting"))
        .contains("patient 2026-07-03", "It waits for gold.never", "There are more")
        .doesNotContain("patient 2026-07-23");
    assertThat(reader("another").open("/").text()).contains(CALM);
  }

  @Test
  void findsInvalidAndStalePartitionsBehindTheLatest() {
    Definition.Builder sum = pipeline("chain-sum").input(Input.of("gold.chain-raw"));
    for (int day = 0; day < 3; day++) {
      scene.run(pipeline("chain-raw"), DAY.plusDays(day), reports(1));
      scene.run(sum, DAY.plusDays(day), reports(1));
    }
    ConsoleVisitor visitor = reader("chain-*");
    assertThat(visitor.open("/").text()).contains(CALM);

    scene
        .store
        .assets()
        .invalidate("gold.chain-raw", new Partition("day", DAY.toString()), "Wrong prices");
    scene.run(
        RunRequest.builder(pipeline("chain-raw").build())
            .date(DAY.plusDays(1))
            .reprocess("Late rows"),
        reports(2));

    assertThat(visitor.open("/").section("assets"))
        .containsSubsequence(
            "Invalid gold.chain-raw",
            "Wrong prices",
            "Stale gold.chain-sum",
            "2026-07-03: its input gold.chain-raw day=2026-07-03 was invalidated",
            "2026-07-04: its input gold.chain-raw day=2026-07-04 was replaced",
            "pipeline assets refresh gold.chain-sum");
    assertThat(reader("chain-raw").open("/").section("assets"))
        .contains("Invalid")
        .doesNotContain("chain-sum");
  }

  @Test
  void findsAnAssetWhoseScheduleHasMissedACycle() {
    Definition.Builder nightly = pipeline("nightly").cron("0 2 * * *");
    scene.run(nightly, DAY, reports(1));
    scene.store.deployments().deploy(List.of(nightly.build()));

    scene.pass(Duration.ofDays(3));

    assertThat(reader("nightly").open("/").section("assets"))
        .contains("Stale gold.nightly", "has not published it a whole cycle later");
  }

  @Test
  void aBackfillWaitsAsAnApprovalOrIsOpenUntilItEnds() {
    scene.longBackfill("fill-long");
    Backfill open =
        scene
            .store
            .backfills()
            .open(
                BackfillRequest.builder(pipeline("fill-short").build(), DAY, DAY.plusDays(1))
                    .build());
    ConsoleVisitor visitor = reader("fill-*");

    ConsoleVisitor.Reply page = visitor.open("/");
    assertThat(page.section("approvals")).contains("Backfill fill-long", "It covers 40 days");
    assertThat(page.section("backfills"))
        .contains("Of 2 intervals: 2 pending.", "pipeline backfills resume " + open.id())
        .doesNotContain("fill-long");
    assertThat(reader("another").open("/").text()).contains(CALM);

    scene.runtime.backfill(
        open.id(),
        run ->
            (run.context().date().equals(DAY) ? reports(1) : ConsoleScenario.fails("No."))
                .run(run));

    assertThat(visitor.open("/").section("backfills")).isEmpty();
    page = visitor.open("/backfills/" + open.id() + "?standing=FAILED");
    assertThat(page.text()).contains("2 of 2 intervals ended", "1 published", "1 failed");
    assertThat(page.section("runs"))
        .contains("fill-short 2026-07-04")
        .doesNotContain("fill-short 2026-07-03");
  }

  @Test
  void alertsAreStuckOnlyOnceTheyAreOld() {
    scene.run(pipeline("unheard").notify("oncall", "failed"), DAY, ConsoleScenario.fails("No."));
    ConsoleVisitor visitor = reader("unheard");
    assertThat(visitor.open("/").section("alerts")).isEmpty();

    scene.pass(Duration.ofMinutes(10));
    assertThat(visitor.open("/").section("alerts"))
        .contains("1 alert for oncall", "Set PIPELINE_CHANNEL_ONCALL");
    AlertStore alerts = scene.served.direct().alerts();
    alerts.failed(
        alerts.take("oncall", Set.of(), 0, true).orElseThrow().id(),
        "it answered with HTTP status 503");

    assertThat(visitor.open("/").section("alerts"))
        .contains("status 503", "pipeline alerts test oncall");
    assertThat(reader("another").open("/").text()).contains(CALM);
  }

  @Test
  void lineageEventsAreABacklogOnlyOnceTheyAreOld() {
    EventOutbox outbox = scene.served.direct().outbox();
    outbox.subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    try {
      scene.run(pipeline("unsent"), DAY, reports(1));
      ConsoleVisitor visitor = reader("unsent");
      assertThat(visitor.open("/").text()).contains(CALM);

      scene.pass(Duration.ofMinutes(5));

      assertThat(visitor.open("/").section("lineage"))
          .contains("2 lineage events", "pipeline lineage flush");
    } finally {
      outbox.discard(LineageProvider.QUEUE, Optional.empty(), "The other tests have no backend");
    }
  }
}
