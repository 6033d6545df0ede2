package dev.penstock.testkit.store.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import dev.penstock.testkit.store.scheduling.BackfillCases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cases that show that a finished run is not repeated after its record has been pruned. */
public abstract class PrunedKeyCases extends StoreTestBase {

  private final List<Integer> days = new ArrayList<>();

  private final Job notes = run -> days.add(run.context().date().getDayOfMonth());

  @BeforeEach
  void stopTheClock() {
    fixture.setTime(NOON);
  }

  @Test
  void aLaunchFindsAPrunedDayDoneUnlessItReprocesses() {
    String done = run(mailer(), 3, notes).run().runId();
    run(mailer(), 4, fails(FailureClass.BAD_DATA));
    assertThat(prune(1)).isEqualTo(2);

    RunResult repeat = run(mailer(), 3, notes);
    assertExit(repeat, ExitCode.OK);
    assertThat(repeat.run().runId()).isEqualTo(done);
    assertThat(repeat.summary()).contains("already done", "has been pruned", "--reprocess");
    assertThat(store.runs().list(10)).isEmpty();
    run(mailer(), 4, notes);
    assertThat(days).containsExactly(3, 4);

    RunResult again = runtime.execute(request(mailer(), 3).reprocess("lost mail").build(), notes);
    assertThat(again.run().context().reason()).isEqualTo(Reason.REPROCESSING);
    assertThat(prune(2)).isEqualTo(2);
    assertThat(run(mailer(), 3, notes).run().runId()).isEqualTo(again.run().runId());
    assertThat(days).containsExactly(3, 4, 3);
  }

  @Test
  void aReprocessThatFailedIsStillTriedAgainAfterItIsPruned() {
    run(mailer(), 3, notes);
    prune(1);
    runtime.execute(
        request(mailer(), 3).reprocess("lost mail").build(), fails(FailureClass.BAD_DATA));
    prune(2);

    assertThat(run(mailer(), 3, notes).wasExecuted()).isTrue();
  }

  @Test
  void aPrunedRunIsRepeatedOrRefusedAsItWouldHaveBeen() {
    RunRequest bare = RunRequest.builder(mailer().build()).build();
    RunRequest fixed = RunRequest.builder(mailer().build()).parameter("region", "eu").build();
    Stream.of(bare, fixed, request(mailer(), 3).key("k").build())
        .forEach(request -> runtime.execute(request, run -> {}));
    assertThat(prune(1)).isEqualTo(3);

    assertThat(runtime.execute(bare, run -> {}).wasExecuted()).isTrue();
    assertThatThrownBy(() -> runtime.execute(fixed, notes))
        .hasMessageContainingAll("--date", "--key");
    assertExit(runtime.execute(request(mailer(), 3).key("k").build(), notes), ExitCode.OK);
    assertThatThrownBy(() -> runtime.execute(request(mailer(), 4).key("k").build(), notes))
        .hasMessageContaining("Cannot use the key 'k'");
    assertThat(days).isEmpty();
  }

  @Test
  void aBackfillSkipsPrunedDaysUnlessItReprocesses() {
    Stream.of(1, 3).forEach(day -> run(mailer(), day, notes));
    prune(1);
    BackfillRequest.Builder range = BackfillCases.days(mailer(), 1, 3);
    assertThat(store.backfills().plan(range.build()).count(Backfill.Standing.SKIPPED)).isEqualTo(2);

    Backfill filled = runtime.backfill(store.backfills().open(range.build()).id(), notes);

    assertThat(filled.status()).isEqualTo(Backfill.Status.COMPLETE);
    assertThat(filled.count(Backfill.Standing.SKIPPED)).isEqualTo(2);
    assertThat(days).containsExactly(1, 3, 2);
    runtime.backfill(store.backfills().open(range.reprocess("lost mail").build()).id(), notes);
    assertThat(days).hasSize(6);
  }

  @Test
  void aScheduleThatCatchesUpAndARequestLeaveAPrunedDayAlone() {
    deploy(mailer().cron("0 2 * * *"));
    RunRecord done = run(mailer(), 10, notes).run();
    assertThat(prune(2)).isEqualTo(1);

    RunOptions ask =
        new RunOptions(
            Optional.of(done.context().interval()),
            Map.of(),
            Optional.empty(),
            Optional.empty(),
            false,
            false,
            Optional.empty());
    RunRecord asked = ((RunCalls) store.runs()).request("mailer", UniqueIds.next(), ask);
    runtime.runDue(Map.of("mailer", notes));

    assertThat(asked.runId()).isEqualTo(done.runId());
    assertThat(asked.status()).isEqualTo(RunStatus.SUCCEEDED);
    assertThat(days).containsExactly(10, 11);
  }

  @Test
  void aTriggerRunsAPrunedDayOnlyForDataThatItHasNotRead() {
    Definition triggered =
        yaml("pipeline: mailer\nschedule: {type: asset}\ninputs: [{asset: " + ASSET + "}]");
    store.deployments().deploy(List.of(triggered));
    run(orders(), 3, writes("first"));
    run(triggered, 3, notes);
    prune(1);
    runtime.runDue(Map.of("mailer", notes));
    assertThat(days).containsExactly(3);

    assertThat(prune(2)).isEqualTo(1);
    runtime.execute(another(orders(), 3), writes("corrected"));
    runtime.runDue(Map.of("mailer", notes));
    assertThat(days).containsExactly(3, 3);
  }

  private static Definition.Builder mailer() {
    return pipeline("mailer");
  }

  /** Prunes this many days after the start, and returns how many runs were deleted. */
  private long prune(int daysLater) {
    fixture.setTime(NOON.plus(Duration.ofDays(daysLater)));
    return store.maintenance().prune(Duration.ofHours(1)).runs();
  }
}
