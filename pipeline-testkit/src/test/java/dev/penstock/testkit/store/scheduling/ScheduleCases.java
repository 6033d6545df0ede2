package dev.penstock.testkit.store.scheduling;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cases for runs that a cron schedule or a publication starts. */
public abstract class ScheduleCases extends StoreTestBase {
  private static final Map<String, Job> JOBS =
      Map.of("orders", writes(GOOD), "weekly", writes(GOOD));

  @BeforeEach
  void stopTheClock() {
    fixture.setTime(NOON);
  }

  @Test
  void anyNumberOfSchedulersCatchUpWithEachRunOnce() throws Exception {
    deploy(orders().cron("0 2 * * *"));
    assertThat(runtime.runDue(JOBS)).isEmpty();
    fixture.setTime(NOON.plus(Duration.ofDays(12)));
    deploy(orders().cron("0 2 * * *").version("2"));

    List<RunResult> results =
        together(4, i -> runtime.runDue(JOBS)).stream()
            .flatMap(List::stream)
            .filter(RunResult::wasExecuted)
            .toList();

    assertThat(results)
        .extracting(result -> result.run().context().date().getDayOfMonth())
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(10, 21).boxed().toList());
    assertThat(store.runs().list(50))
        .hasSize(12)
        .allSatisfy(
            run -> {
              assertThat(run.context().reason()).isEqualTo(Reason.SCHEDULED);
              assertThat(outcomes(run)).containsExactly(Attempt.Outcome.SUCCEEDED);
            });
    assertThat(visible(ASSET, 21)).contains(GOOD);
    fixture.setTime(NOON.plus(Duration.ofDays(12)).plusSeconds(3_600));
    assertThat(runtime.runDue(JOBS)).isEmpty();
  }

  @Test
  void aNewExpressionTakesOverTheDaysThatTheOldOneHadYetToFireFor() {
    deploy(orders().cron("0 2 * * *"));
    fixture.setTime(Instant.parse("2026-07-12T01:30:00Z"));
    deploy(orders().cron("0 1 * * *"));

    assertThat(runtime.runDue(JOBS))
        .extracting(result -> result.run().context().date().getDayOfMonth())
        .containsExactly(10, 11);
  }

  @Test
  void aFiringIsTheRunThatALaunchForItsTimeFinds() {
    Definition definition =
        yaml(
            "pipeline: orders\nschedule: {expression: '0 2 * * *', timezone: Asia/Singapore, catch_up: latest, parameters: {region: eu}}");
    store.deployments().deploy(List.of(definition));
    fixture.setTime(NOON.plus(Duration.ofDays(3)));

    RunRecord run = runtime.runDue(JOBS).get(0).run();

    assertThat(store.runs().list(5)).hasSize(1);
    assertThat(run.context().date()).isEqualTo(day(12).date());
    assertThat(run.context().parameters()).containsEntry("region", "eu");
    RunResult again =
        runtime.execute(
            RunRequest.builder(definition)
                .scheduledAt(Instant.parse("2026-07-12T18:00:00Z"))
                .build(),
            writes(GOOD));
    assertThat(again.run().runId()).isEqualTo(run.runId());
    assertThat(actions("orders")).contains("schedule.skipped");
  }

  @Test
  void hourlyFiringsMakeAPartitionForEachHourOfALongDay() {
    fixture.setTime(Instant.parse("2023-11-05T07:30:00Z"));
    deploy(orders().cron("0 * * * *").grain(Grain.HOUR).timezone(ZoneId.of("America/Los_Angeles")));
    fixture.setTime(Instant.parse("2023-11-06T08:00:00Z"));

    assertThat(runtime.runDue(JOBS))
        .hasSize(25)
        .allMatch(result -> result.run().context().date().equals(LocalDate.of(2023, 11, 5)));
    assertThat(store.assets().currentVersions(ASSET, 50)).hasSize(25);
  }

  @Test
  void daysThatClocksChangeOnAreFiredOnce() {
    assertThat(
            firings(
                "30 2 * * *",
                "Europe/Zurich",
                "2022-03-26T01:30:00Z",
                "2022-03-27T01:00:00Z",
                "2022-03-28T00:30:00Z"))
        .isEqualTo(3);
    assertThat(
            firings(
                "0 1 * * *",
                "America/New_York",
                "2024-11-02T05:00:00Z",
                "2024-11-03T05:00:00Z",
                "2024-11-04T06:00:00Z"))
        .isEqualTo(3);
    assertThat(firings("0 0 29 2 *", "UTC", "2024-02-29T00:00:00Z", "2028-02-29T00:00:00Z"))
        .isEqualTo(2);
    assertThatThrownBy(() -> deploy(orders().cron("0 0 30 2 *")))
        .hasMessageContaining("never fires");
    assertThatThrownBy(() -> deploy(orders().cron("@weekly")))
        .hasMessageContaining("the other days would get no run");
    assertThatThrownBy(() -> deploy(orders().cron("0 0 1 * MON")))
        .hasMessageContaining("is ambiguous");
  }

  @Test
  void aRetryableFailureIsTriedAgainAfterAPauseAndADeadWorkerIsTakenOver() {
    deploy(orders().cron("0 2 * * *"));
    Instant later = NOON.plus(Duration.ofDays(1));
    fixture.setTime(later);

    assertThat(runtime.runDue(Map.of("orders", fails(FailureClass.TRANSIENT)))).hasSize(1);
    assertThat(runtime.runDue(JOBS)).isEmpty();
    assertThatThrownBy(
            () -> dyingAfter("launch").execute(request(orders(), 10).build(), writes(GOOD)))
        .hasMessage("died");
    fixture.setTime(later.plusSeconds(60));
    assertThat(runtime.runDue(JOBS)).isEmpty();
    fixture.setTime(later.plus(LEASE));

    assertThat(outcomes(runtime.runDue(JOBS).get(0).run()))
        .containsExactly(Attempt.Outcome.FAILED, Attempt.Outcome.LOST, Attempt.Outcome.SUCCEEDED);
  }

  @Test
  void aWeekOfPublicationsStartsOneRunAndACorrectionAnother() {
    deploy(weekly());
    IntStream.rangeClosed(6, 11).forEach(day -> run(orders(), day, writes(GOOD)));
    assertThat(runtime.runDue(JOBS)).isEmpty();
    assertThat(store.runs().list("weekly", 5))
        .singleElement()
        .extracting(RunRecord::waitingFor)
        .isEqualTo(List.of("gold.orders day=2026-07-12"));

    runtime.execute(another(orders(), 6), writes("republished while it waits"));
    run(orders(), 12, writes(GOOD));
    RunRecord first = runtime.runDue(JOBS).get(0).run();
    assertThat(first.context().reason()).isEqualTo(Reason.ASSET_TRIGGERED);
    assertThat(read(first.context().inputAssets().get(0).path()))
        .contains("republished while it waits");

    runtime.execute(another(orders(), 7), writes("corrected"));
    runtime.execute(another(orders(), 8), writes("corrected"));
    assertThat(runtime.runDue(JOBS))
        .singleElement()
        .extracting(result -> result.run().parentRunId())
        .isEqualTo(Optional.of(first.runId()));
    assertThat(store.runs().list("weekly", 5)).hasSize(2);
  }

  @Test
  void aPublicationDuringTheRunThatItTriggersIsNotLost() {
    deploy(pipeline("weekly").triggeredByInputs().input(Input.of(ASSET)).output(daily("report")));
    run(orders(), 3, writes("first"));
    Job republishing =
        run -> {
          String seen = read(run.input(ASSET).get(0).path()).orElseThrow();
          if (seen.equals("first")) {
            runtime.execute(another(orders(), 3), writes("second"));
            assertThat(runtime.runDue(JOBS)).isEmpty();
            assertThat(read(run.input(ASSET).get(0).path())).contains("first");
          }
          writes(seen).run(run);
        };

    assertThat(runtime.runDue(Map.of("weekly", republishing)))
        .extracting(RunResult::exitCode)
        .containsExactly(ExitCode.OK, ExitCode.OK);
    assertThat(visible("report", 3)).contains("second");
  }

  @Test
  void aScheduledRunWaitsForItsApprovalAndFailsIfPolicyRefuses() {
    store.policies().apply("closed_period: {after: P0D}", "all is closed");
    runtime.execute(another(orders(), 10), writes("early"));
    deploy(orders().cron("0 2 * * *"));
    fixture.setTime(NOON.plus(Duration.ofDays(1)));
    assertThat(runtime.runDue(JOBS)).isEmpty();

    as("bo").approve(latestRun().runId(), "expected");
    assertThat(runtime.runDue(JOBS)).hasSize(1);

    store.policies().apply("gate: {from: public}", "all is gated");
    fixture.setTime(NOON.plus(Duration.ofDays(2)));
    assertThat(runtime.runDue(JOBS)).isEmpty();
    assertThat(latestRun().failure().orElseThrow().message()).contains("policy version 2 refuses");
  }

  @Test
  void undeployingCancelsWhatHasNotStarted() {
    deploy(weekly());
    run(orders(), 6, writes(GOOD));
    runtime.runDue(JOBS);
    run(orders(), 13, writes(GOOD));

    store.deployments().undeploy("weekly", "replaced");

    assertThat(runtime.runDue(JOBS)).isEmpty();
    assertThat(store.runs().list("weekly", 5))
        .extracting(RunRecord::status)
        .containsExactly(RunStatus.CANCELLED);
  }

  static Definition.Builder weekly() {
    return pipeline("weekly")
        .triggeredByInputs()
        .grain(Grain.WEEK)
        .input(Input.of(ASSET))
        .output(daily("gold.weekly"));
  }

  /**
   * Checks that the schedule fires at each time and no sooner. Returns how many runs it started.
   */
  private int firings(String cron, String zone, String... times) {
    String name = zone.replace('/', '-');
    fixture.setTime(Instant.parse(times[0]).minusSeconds(7_200));
    deploy(pipeline(name).cron(cron).grain(Grain.DAY).timezone(ZoneId.of(zone)));
    for (String time : times) {
      fixture.setTime(Instant.parse(time).minusSeconds(1));
      assertThat(runtime.runDue(Map.of(name, run -> {}))).as("before %s", time).isEmpty();
      fixture.setTime(Instant.parse(time));
      assertThat(runtime.runDue(Map.of(name, run -> {}))).as("at %s", time).hasSize(1);
    }
    store.deployments().undeploy(name, "done");
    return store.runs().list(name, 10).size();
  }
}
