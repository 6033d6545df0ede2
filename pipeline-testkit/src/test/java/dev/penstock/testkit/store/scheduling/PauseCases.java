package dev.penstock.testkit.store.scheduling;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static dev.penstock.testkit.store.scheduling.BackfillCases.days;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.protocol.PauseStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cases for pausing a pipeline, and for the intervals that a pause misses. */
public abstract class PauseCases extends StoreTestBase {
  private static final Map<String, Job> JOBS =
      Map.of("orders", writes(GOOD), "weekly", writes(GOOD));

  @BeforeEach
  void stopTheClock() {
    fixture.setTime(NOON);
  }

  @Test
  void aRunningAttemptGoesOnAndNoOtherStarts() {
    PausedLaunch running = pause(request(orders(), 1).build(), writes(GOOD));

    assertThat(pauses().pause("orders", "moving the lake").running())
        .containsExactly(running.runId());
    RunResult held = run(orders(), 2, writes(GOOD));

    assertExit(running.finish(), ExitCode.OK);
    assertExit(held, ExitCode.WAITING);
    assertThat(held.summary())
        .contains("the pipeline is paused", "moving the lake", "pipeline resume orders");
    assertExit(run(orders(), 1, writes(GOOD)), ExitCode.OK);
    assertExit(run(pipeline("other"), 2, any -> {}), ExitCode.OK);
    assertThat(visible(ASSET, 2)).isEmpty();

    pauses().resume("orders", Optional.of("moved"), false);

    assertThat(store.runs().find(held.run().runId()).orElseThrow().status())
        .isEqualTo(RunStatus.READY);

    assertThat(run(orders(), 2, writes(GOOD)).run().runId()).isEqualTo(held.run().runId());
    assertThat(visible(ASSET, 2)).contains(GOOD);
  }

  @Test
  void eachChangeIsAuditedOnce() {
    deploy(orders());
    pauses().pause("orders", "upkeep");
    fixture.setTime(NOON.plusSeconds(60));
    pauses().pause("orders", "upkeep");
    RuntimeStore.of(closing(fixture.connect("night-shift")))
        .pauses()
        .pause("orders", "longer upkeep");

    assertThat(pauses().list())
        .containsExactly(new PipelinePause("orders", "longer upkeep", "night-shift", NOON));
    assertThat(resume(false).wasPaused()).isTrue();
    assertThat(resume(false).wasPaused()).isFalse();
    assertThat(pauses().list()).isEmpty();
    assertThat(actions("orders"))
        .containsExactly(
            "pipeline.deployed", "pipeline.paused", "pipeline.paused", "pipeline.resumed");
  }

  @Test
  void aPauseDoesNotLetARefusedDefinitionIn() {
    run(orders(), 1, writes(GOOD));
    store.policies().apply("required_fields: {fields: [version]}", "tidiness");
    pauses().pause("orders", "upkeep");

    assertThatThrownBy(() -> run(orders().output(daily("other")), 2, writes(GOOD)))
        .hasMessageContaining("'version' is required");
    assertThatThrownBy(() -> run(orders().version("1").pool("typo"), 2, writes(GOOD)))
        .hasMessageContaining("no pool 'typo'");
    assertThat(store.assets().find("other")).isEmpty();
  }

  @Test
  void aMisspeltNameIsRefused() {
    deploy(orders());

    assertThatThrownBy(() -> pauses().pause("ordres", "upkeep"))
        .hasMessageContaining("(closest: orders)");
    assertThatThrownBy(() -> pauses().resume("ordres", Optional.empty(), false))
        .hasMessageContaining("(closest: orders)");
    assertThat(pauses().list()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"all, false, '10 11 12'", "latest, false, 12", "all, true, ''"})
  void missedFiringsFollowCatchUpUnlessTheyAreSkipped(String catchUp, boolean skip, String days) {
    store
        .deployments()
        .deploy(
            List.of(
                yaml(
                    "pipeline: orders\nschedule: {expression: '0 2 * * *', catch_up: "
                        + catchUp
                        + "}")));
    pauses().pause("orders", "upkeep");
    fixture.setTime(NOON.plus(Duration.ofDays(3)));
    assertThat(runtime.runDue(JOBS)).isEmpty();
    assertThat(store.runs().list(5)).isEmpty();

    PauseStore.ResumeReply reply = resume(skip);
    List<String> ran = dueDays();

    assertThat(String.join(" ", ran)).isEqualTo(days);
    assertThat(reply).isEqualTo(new PauseStore.ResumeReply(true, 3, ran.size()));
    fixture.setTime(NOON.plus(Duration.ofDays(4)));
    assertThat(dueDays()).containsExactly("13");
  }

  @Test
  void aRetryWaitsAndKeepsItsAttempts() {
    deploy(orders().cron("0 2 * * *").maxAttempts(2));
    fixture.setTime(NOON.plus(Duration.ofDays(1)));
    runtime.runDue(Map.of("orders", fails(FailureClass.TRANSIENT)));
    pauses().pause("orders", "upkeep");
    fixture.setTime(NOON.plus(Duration.ofDays(1)).plusSeconds(600));

    assertThat(runtime.runDue(JOBS)).isEmpty();
    assertThat(latestRun().status()).isEqualTo(RunStatus.WAITING);
    resume(true);

    assertThat(dueDays()).containsExactly("10");
    assertThat(outcomes(latestRun()))
        .containsExactly(Attempt.Outcome.FAILED, Attempt.Outcome.SUCCEEDED);
  }

  @Test
  void aTriggerIsKeptForTheEndOfThePause() {
    deploy(ScheduleCases.weekly());
    pauses().pause("weekly", "upkeep");
    IntStream.rangeClosed(6, 12).forEach(day -> run(orders(), day, writes(GOOD)));
    assertThat(runtime.runDue(JOBS)).isEmpty();

    pauses().resume("weekly", Optional.empty(), true);

    assertThat(dueDays()).containsExactly("6");
  }

  @Test
  void aBackfillOpensNoFurtherRun() {
    String id = store.backfills().open(days(orders(), 1, 5).build()).id();

    StoredBackfill held =
        (StoredBackfill)
            runtime.backfill(
                id,
                run -> {
                  writes(GOOD).run(run);
                  pauses().pause("orders", "upkeep");
                });

    assertThat(held.isHeld()).isTrue();
    assertThat(held.counts())
        .isEqualTo(Map.of(Backfill.Standing.PUBLISHED, 1, Backfill.Standing.PENDING, 4));
    resume(false);
    assertThat(runtime.backfill(id, writes(GOOD)).count(Backfill.Standing.PUBLISHED)).isEqualTo(5);
  }

  @Test
  void noLaunchThatRacesWithAPauseStartsAfterIt() throws Exception {
    deploy(pipeline("orders"));
    for (int round = 0; round < 5; round++) {
      together(
          5,
          i ->
              i == 2
                  ? pauses().pause("orders", "upkeep")
                  : runtime.execute(another(pipeline("orders"), 1), any -> {}));

      assertThat(
              store.audit().list(100).stream()
                  .map(AuditEntry::action)
                  .takeWhile(action -> !action.equals("pipeline.paused")))
          .doesNotContain("run.started");
      resume(false);
    }
  }

  private PauseStore pauses() {
    return RuntimeStore.of(store).pauses();
  }

  private PauseStore.ResumeReply resume(boolean skipMissed) {
    return pauses().resume("orders", Optional.empty(), skipMissed);
  }

  private List<String> dueDays() {
    return runtime.runDue(JOBS).stream()
        .filter(RunResult::wasExecuted)
        .map(result -> "" + result.run().context().date().getDayOfMonth())
        .toList();
  }
}
