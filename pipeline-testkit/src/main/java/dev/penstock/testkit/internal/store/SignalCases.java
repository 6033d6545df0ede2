package dev.penstock.testkit.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

/** Cases with workers in real JVMs that are killed, frozen and stopped. */
public abstract class SignalCases extends StoreTestBase {
  @Test
  void aKilledWorkerIsTakenOverOnceItsLeaseHasRunOut() throws Exception {
    ChildWorker child = closing(new ChildWorker(folder, fixture, ChildWorker.WorkerScript.HANG));
    child.signal("KILL");
    assertThat(child.awaitExit()).isEqualTo(137);
    Instant expiry = latestRun().leaseExpiresAt().orElseThrow();

    fixture.setTime(expiry.minusSeconds(1));
    RunResult early = run(orders(), 3, writes("early"));
    assertExit(early, ExitCode.BUSY);
    assertThat(early.summary())
        .contains(child.pid() + "@")
        .contains(expiry.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1).toString());

    fixture.setTime(expiry.plusSeconds(1));
    RunResult late = run(orders(), 3, writes("late"));
    assertExit(late, ExitCode.OK);
    assertThat(outcomes(late.run()))
        .containsExactly(Attempt.Outcome.LOST, Attempt.Outcome.SUCCEEDED);
    assertThat(visible(ASSET, 3)).contains("late");
    assertThat(onDisk(ASSET)).containsExactly("late");
  }

  @Test
  void aFrozenWorkerThatWakesAfterATakeoverCannotPublish() throws Exception {
    ChildWorker child = closing(new ChildWorker(folder, fixture, ChildWorker.WorkerScript.FREEZE));
    fixture.setTime(latestRun().leaseExpiresAt().orElseThrow().plusSeconds(1));
    PausedLaunch successor = pause(request(orders(), 3).build(), writes("successor"));

    child.wake();
    assertThat(child.awaitExit()).as("%s", child.output()).isEqualTo(ExitCode.BUSY.value());
    assertThat(child.output()).contains("attempt 1 was taken over by attempt 2");
    assertThat(visible(ASSET, 3)).isEmpty();

    assertExit(successor.finish(), ExitCode.OK);
    assertThat(visible(ASSET, 3)).contains("successor");
    assertThat(store.assets().history(ASSET, 10)).hasSize(1);
  }

  @Test
  void sigtermIsRecordedBeforeExitEvenIfTheJobSwallowsTheInterrupt() throws Exception {
    ChildWorker child =
        closing(new ChildWorker(folder, fixture, ChildWorker.WorkerScript.SWALLOW_INTERRUPT));
    child.signal("TERM");
    assertThat(child.awaitExit()).isNotZero();

    RunRecord stopped = latestRun();
    assertThat(stopped.status()).as("%s", child.output()).isEqualTo(RunStatus.READY);
    assertThat(stopped.failure().orElseThrow().message()).contains("told to stop");
    assertThat(stopped.progress()).containsEntry("rows", 40L);
    assertThat(onDisk(ASSET)).isEmpty();

    RunResult next = run(orders(), 3, writes("next"));
    assertExit(next, ExitCode.OK);
    assertThat(outcomes(next.run()))
        .containsExactly(Attempt.Outcome.FAILED, Attempt.Outcome.SUCCEEDED);
  }

  @Test
  void aJobThatRunsOutOfMemoryExitsAlthoughItsThreadsLive() throws Exception {
    ChildWorker child =
        closing(new ChildWorker(folder, fixture, ChildWorker.WorkerScript.RUN_OUT_OF_MEMORY));

    assertThat(child.awaitExit()).isEqualTo(ExitCode.FAILED.value());
    assertThat(latestRun().failure().orElseThrow().failureClass())
        .isEqualTo(FailureClass.RESOURCE_EXHAUSTED);
  }

  @Test
  void aJobThatExitsTheJvmIsRecordedAsFailed() throws Exception {
    ChildWorker child = closing(new ChildWorker(folder, fixture, ChildWorker.WorkerScript.EXIT));
    child.awaitExit();

    assertThat(latestRun().status()).isEqualTo(RunStatus.FAILED);
    assertThat(child.output()).contains("The job called System.exit");
    assertThat(visible(ASSET, 3)).isEmpty();
  }
}
