package dev.penstock.testkit.internal.store;

import static dev.penstock.testkit.internal.harness.TestThreads.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Cases for heartbeats, expired leases, cancels and timeouts. */
public abstract class LeaseCases extends StoreTestBase {
  private static final Duration SHORT = Duration.ofSeconds(2);

  @Test
  void aCancelBeatsASuccessThatIsReportedAfterIt() throws IOException {
    PausedLaunch worker = pause(request(orders(), 3).build(), writes("cancelled"));
    store.runs().cancel(worker.runId(), "wrong day");

    assertExit(worker.finish(), ExitCode.CANCELLED);
    assertThat(visible(ASSET, 3)).isEmpty();
    assertThat(onDisk(ASSET)).isEmpty();
    assertThat(actions(worker.runId()))
        .containsExactly("run.opened", "run.started", "run.cancelled");
  }

  @Test
  void aJobThatThrowsAfterACancelIsCancelledAndNotTriedAgain() {
    PausedLaunch worker = pause(request(orders(), 3).build(), run -> {});
    store.runs().cancel(worker.runId(), "wrong day");

    RunResult result = worker.finishWith(fails(FailureClass.TRANSIENT));
    assertExit(result, ExitCode.CANCELLED);
    assertThat(outcomes(result.run())).containsExactly(Attempt.Outcome.CANCELLED);
    assertExit(run(orders(), 3, writes("again")), ExitCode.CANCELLED);
  }

  @Test
  void aCancelInterruptsTheJobAndLeavesTheCallersThreadClean() {
    RunResult result =
        run(
            orders().lease(SHORT),
            3,
            run -> {
              store.runs().cancel(run.context().runId(), "wrong day");
              new CountDownLatch(1).await();
            });

    assertExit(result, ExitCode.CANCELLED);
    assertThat(result.cause()).containsInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void anInterruptByTheHostPublishesNothingAndIsHandedBack() {
    RunResult result =
        run(
            orders(),
            3,
            run -> {
              writes("half").run(run);
              Thread.currentThread().interrupt();
            });

    assertThat(Thread.interrupted()).isTrue();
    assertExit(result, ExitCode.RETRYABLE);
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  @Test
  void aWorkerThatWasTakenOverIsRefusedWhetherItSucceedsOrFails() {
    for (Job last : List.of(writes("stale"), fails(FailureClass.BAD_DATA))) {
      fixture.setTime(NOON);
      RunRequest request = another(orders(), 3);
      PausedLaunch stale = closing(new PausedLaunch(withoutHeartbeats(), request, run -> {}));
      fixture.setTime(NOON.plus(LEASE));
      PausedLaunch successor = pause(request, writes("successor"));

      assertExit(stale.finishWith(last), ExitCode.BUSY);
      assertThat(latestRun().status()).isEqualTo(RunStatus.RUNNING);
      assertExit(successor.finish(), ExitCode.OK);
      assertThat(visible(ASSET, 3)).contains("successor");
    }
  }

  @Test
  void oneDroppedHeartbeatCostsNothing() {
    fixture.setTime(NOON);
    AtomicInteger beats = new AtomicInteger();
    ControlPlane flaky =
        FaultyNetwork.to(
            store,
            (command, arguments, send) -> {
              if (command.equals("renew") && beats.incrementAndGet() == 1) {
                throw FaultyNetwork.dropped();
              }
              return send.send();
            });
    RunRequest request = request(orders().lease(SHORT), 3).build();
    PausedLaunch worker =
        closing(new PausedLaunch(runtime(flaky).build(), request, writes("kept")));
    worker.run().progress("rows", 7);
    awaitRenewalAt(NOON.plusSeconds(1));
    await("progress has arrived", () -> latestRun().progress().equals(Map.of("rows", 7L)));

    fixture.setTime(NOON.plus(SHORT));
    assertExit(runtime.execute(request, writes("rival")), ExitCode.BUSY);
    assertThat(outcomes(worker.finish().run())).containsExactly(Attempt.Outcome.SUCCEEDED);
  }

  @Test
  void withNoHeartbeatsTheLeaseIsInDoubtButTheRunPublishesIfNobodyTookOver() {
    PausedLaunch healthy = pause(request(orders(), 2).build(), writes("healthy"));
    RunRequest request = request(orders().lease(SHORT), 3).build();
    PausedLaunch cutOff =
        closing(new PausedLaunch(withoutHeartbeats(), request, writes("cut off")));

    await("the lease is in doubt", cutOff.run()::isLeaseInDoubt);
    assertThat(healthy.run().isLeaseInDoubt()).isFalse();
    fixture.setTime(latestRun().leaseExpiresAt().orElseThrow().plusSeconds(10));
    assertExit(cutOff.finish(), ExitCode.OK);
    assertThat(visible(ASSET, 3)).contains("cut off");
  }

  @Test
  void heartbeatsGoOnWhileAStoppedJobDrains() {
    fixture.setTime(NOON);
    RunRequest request = request(orders().lease(SHORT).timeout(SHORT), 3).build();
    PausedLaunch draining = pause(request, run -> {});
    await("the job is asked to stop", () -> catchThrowable(draining.run()::throwIfStopped) != null);

    for (int second = 1; second <= 5; second++) {
      awaitRenewalAt(NOON.plusSeconds(second));
      assertExit(runtime.execute(request, writes("rival")), ExitCode.BUSY);
    }

    RunResult result = draining.finishWith(writes("too late"));
    assertExit(result, ExitCode.FAILED);
    assertThat(result.summary()).contains("RESOURCE_EXHAUSTED", "past its timeout of 2s");
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  @Test
  void expiryFollowsTheStoresClockAndNotTheWorkers() {
    for (int hours : List.of(-1, 1)) {
      Instant storeTime = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(hours * 3_600L);
      fixture.setTime(storeTime);
      RunRequest request = another(orders(), 3);
      closing(new PausedLaunch(withoutHeartbeats(), request, run -> {}));
      assertThat(latestRun().leaseExpiresAt()).contains(storeTime.plus(LEASE));

      fixture.setTime(storeTime.plusSeconds(119));
      assertExit(runtime.execute(request, writes("early")), ExitCode.BUSY);
      fixture.setTime(storeTime.plusSeconds(121));
      assertExit(runtime.execute(request, writes("late")), ExitCode.OK);
    }
  }

  @Test
  void recoveryEndsExpiredAttemptsAndNoOthers() throws IOException {
    fixture.setTime(NOON);
    PausedLaunch dead =
        closing(
            new PausedLaunch(withoutHeartbeats(), request(orders(), 1).build(), writes("dead")));
    PausedLaunch last =
        closing(
            new PausedLaunch(
                withoutHeartbeats(), request(orders().maxAttempts(1), 2).build(), writes("last")));
    fixture.setTime(NOON.plus(LEASE));
    PausedLaunch alive = pause(request(orders(), 3).build(), writes("alive"));

    assertThat(runtime.recover())
        .extracting(RunRecord::runId, RunRecord::status)
        .containsExactlyInAnyOrder(
            tuple(dead.runId(), RunStatus.READY), tuple(last.runId(), RunStatus.FAILED));
    assertThat(runtime.recover()).isEmpty();
    assertThat(onDisk(ASSET)).containsExactly("alive");
    assertExit(dead.finish(), ExitCode.RETRYABLE);
    assertExit(alive.finish(), ExitCode.OK);
    assertThat(visible(ASSET, 1)).isEmpty();
  }

  private void awaitRenewalAt(Instant time) {
    fixture.setTime(time);
    await(
        "the lease is renewed",
        () -> latestRun().leaseExpiresAt().equals(Optional.of(time.plus(SHORT))));
  }
}
