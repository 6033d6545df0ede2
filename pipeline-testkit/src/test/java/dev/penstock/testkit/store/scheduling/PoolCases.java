package dev.penstock.testkit.store.scheduling;

import static dev.penstock.testkit.internal.harness.TestThreads.await;
import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static dev.penstock.testkit.store.scheduling.BackfillCases.days;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.PoolStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cases for pools, which limit how many attempts of any pipelines run at once. */
public abstract class PoolCases extends StoreTestBase {
  private static final Job NOTHING = run -> {};

  @BeforeEach
  void makeAPool() {
    fixture.setTime(NOON);
    resize(1);
  }

  @Test
  void aLaunchThatFindsThePoolFullWaits() {
    PausedLaunch holder = hold("stock");

    RunResult held = run(orders().pool("warehouse"), 1, writes(GOOD));

    assertExit(held, ExitCode.WAITING);
    assertThat(held.run().waitingFor()).containsExactly("a place in the pool warehouse");
    assertThat(pool())
        .isEqualTo(
            new PoolStore.PoolStatus(
                "warehouse",
                1,
                1,
                1,
                List.of(new PoolStore.PooledRun(holder.runId(), "stock", NOON)),
                List.of(new PoolStore.PooledRun(held.run().runId(), "orders", NOON))));
    assertExit(run(pipeline("unpooled"), 1, NOTHING), ExitCode.OK);
    assertExit(holder.finishWith(fails(FailureClass.TRANSIENT)), ExitCode.RETRYABLE);
    assertExit(run(orders().pool("warehouse"), 1, writes(GOOD)), ExitCode.OK);
    assertThat(pool().used() + pool().waiting()).isZero();
  }

  @Test
  void aRetryNeedsAPlaceToo() {
    run(pooled("orders"), 1, fails(FailureClass.TRANSIENT));
    PausedLaunch holder = hold("stock");

    assertExit(run(pooled("orders"), 1, NOTHING), ExitCode.WAITING);
    holder.finish();

    assertThat(outcomes(run(pooled("orders"), 1, NOTHING).run()))
        .containsExactly(Attempt.Outcome.FAILED, Attempt.Outcome.SUCCEEDED);
  }

  @Test
  void aWaitingRunReadsTheInputsOfWhenItStarts() {
    Definition.Builder report = pooled("report").input(Input.of(ASSET));
    run(orders(), 1, writes("old"));
    PausedLaunch holder = hold("stock");
    run(report, 1, NOTHING);
    runtime.execute(request(orders(), 1).reprocess("late rows").build(), writes("new"));
    holder.finish();

    assertExit(
        run(report, 1, run -> assertThat(read(run.input(ASSET).get(0).path())).contains("new")),
        ExitCode.OK);
  }

  @Test
  void aSilentHolderLosesItsAttemptTogetherWithItsPlace() {
    PausedLaunch frozen =
        closing(
            new PausedLaunch(
                withoutHeartbeats(), request(orders().pool("warehouse"), 1).build(), writes(GOOD)));
    fixture.setTime(NOON.plus(LEASE).minusSeconds(1));
    assertExit(run(pooled("stock"), 1, NOTHING), ExitCode.WAITING);
    fixture.setTime(NOON.plus(LEASE));

    PausedLaunch next = hold("stock");

    assertThat(
            RuntimeStore.of(store)
                .workers()
                .renew(new AttemptStore.AttemptLease(frozen.runId(), 1), AttemptProgress.NONE))
        .isEqualTo(AttemptStore.LeaseRenewal.LOST);
    assertThat(outcomes(frozen.finish().run())).containsExactly(Attempt.Outcome.LOST);
    assertThat(pool().holders())
        .extracting(PoolStore.PooledRun::runId)
        .containsExactly(next.runId());
  }

  @Test
  void aCancelledJobKeepsItsPlaceUntilItHasStoppedOrHadTimeTo() {
    PausedLaunch stops = hold("stock");
    store.runs().cancel(stops.runId(), "too slow");
    assertExit(run(pooled("orders"), 1, NOTHING), ExitCode.WAITING);
    stops.finish();

    PausedLaunch dead = hold("orders");
    store.runs().cancel(dead.runId(), "its machine is gone");
    fixture.setTime(NOON.plusSeconds(30));

    assertExit(run(pooled("prices"), 1, NOTHING), ExitCode.OK);
  }

  @Test
  void racingLaunchesFillThePoolAndNoMore() throws Exception {
    resize(3);
    CountDownLatch answered = new CountDownLatch(12);

    List<RunResult> results =
        together(
            12,
            i -> {
              RunResult result =
                  run(
                      pooled("job-" + i % 4),
                      1 + i / 4,
                      run -> {
                        answered.countDown();
                        answered.await();
                      });
              answered.countDown();
              return result;
            });

    assertThat(results).filteredOn(RunResult::wasExecuted).hasSize(3);
    assertThat(results).filteredOn(result -> result.exitCode() == ExitCode.WAITING).hasSize(9);
  }

  @Test
  void aSchedulerWakesOnlyAsManyRunsAsThereArePlaces() {
    deploy(pooled("orders").cron("0 2 * * *"));
    fixture.setTime(NOON.plus(Duration.ofDays(5)));
    PausedLaunch holder = hold("stock");
    assertThat(runtime.runDue(Map.of("orders", NOTHING))).isEmpty();
    assertThat(pool().waiting()).isEqualTo(5);
    holder.finish();

    List<RunResult> results = runtime.runDue(Map.of("orders", NOTHING));

    assertThat(results)
        .extracting(result -> result.run().context().date().getDayOfMonth())
        .containsExactly(10, 11, 12, 13, 14);
    assertThat(actions(results.get(4).run().runId())).containsOnlyOnce("run.waiting");
  }

  @Test
  void aSchedulerWakesTheRunThatHasWaitedLongest() {
    deploy(pooled("orders").cron("0 2 * * *"));
    fixture.setTime(NOON.plus(Duration.ofDays(6)));
    resize(0);
    runtime.runDue(Map.of("orders", NOTHING));
    resize(2);

    assertThat(
            RuntimeStore.of(store)
                .dispatch()
                .wake(new DispatchStore.RunQueue(Optional.empty(), Set.of(), false)))
        .isEqualTo(2);

    assertThat(store.runs().list(9))
        .filteredOn(run -> run.status() == RunStatus.READY)
        .extracting(run -> run.context().date().getDayOfMonth())
        .containsExactly(11, 10);
  }

  @Test
  void aLaunchThatKeepsAskingKeepsItsTurn() {
    deploy(pooled("nightly").cron("0 2 * * *"));
    Instant tomorrow = NOON.plus(Duration.ofDays(1));
    fixture.setTime(tomorrow);
    PausedLaunch holder = hold("stock");
    AtomicInteger asks = new AtomicInteger();
    FaultyNetwork.CommandFate overtaken =
        (command, arguments, send) -> {
          if (command.equals("launch") && asks.incrementAndGet() == 3) {
            holder.finish();
            fixture.setTime(tomorrow.plusSeconds(9));
            assertExit(run(pooled("later"), 1, NOTHING), ExitCode.WAITING);
            assertThat(runtime.runDue(Map.of("nightly", NOTHING))).isEmpty();
          }
          return send.send();
        };

    assertExit(
        runtime(FaultyNetwork.to(store, overtaken))
            .build()
            .execute(request(pooled("orders"), 1).waitUntilReady(true).build(), NOTHING),
        ExitCode.OK);
    assertThat(asks).hasValue(3);
  }

  @Test
  void aJobThatIsCutOffForALeaseIsStopped() {
    RunResult result =
        withoutHeartbeats()
            .execute(
                request(pooled("orders").lease(Duration.ofSeconds(1)), 1).build(),
                run -> new CountDownLatch(1).await());

    assertExit(result, ExitCode.RETRYABLE);
    assertThat(pool().used()).isZero();
  }

  @Test
  void aBackfillLetsAScheduledRunGoFirst() throws Exception {
    deploy(pooled("nightly").cron("0 2 * * *"));
    fixture.setTime(NOON.plus(Duration.ofDays(1)));
    List<String> order = new CopyOnWriteArrayList<>();
    Job noted = run -> order.add(run.context().pipelineId());
    String id = store.backfills().open(days(pooled("history"), 1, 3).build()).id();
    Job first =
        run -> {
          runtime.runDue(Map.of("nightly", noted));
          noted.run(run);
        };

    together(
        2,
        i -> {
          if (i == 0) {
            return runtime.backfill(id, run -> (order.isEmpty() ? first : noted).run(run));
          }
          await("the backfill waits", () -> !order.isEmpty() && pool().used() == 0);
          return runtime.runDue(Map.of("nightly", noted));
        });

    assertThat(order).containsExactly("history", "nightly", "history", "history");
  }

  @Test
  void aLaunchThatNobodyRepeatsHoldsBackfillsUpForTenMinutes() {
    PausedLaunch holder = hold("stock");
    run(pooled("orders"), 1, NOTHING);
    holder.finish();
    String id = store.backfills().open(days(pooled("history"), 1, 9).parallelism(4).build()).id();
    DispatchStore.RunQueue queue = new DispatchStore.RunQueue(Optional.of(id), Set.of(), false);

    assertThat(RuntimeStore.of(store).dispatch().offer(queue, Set.of()))
        .isEqualTo(new DispatchStore.RunOffer(Optional.empty(), true));
    assertThat(store.runs().list("history", 9)).isEmpty();
    assertExit(run(pooled("prices"), 1, NOTHING), ExitCode.OK);
    fixture.setTime(NOON.plus(Duration.ofMinutes(10)));

    assertThat(runtime.backfill(id, NOTHING).status()).isEqualTo(Backfill.Status.COMPLETE);
  }

  @Test
  void aBackfillsRunThatLostItsPlaceIsLaunchedAgain() {
    String id = store.backfills().open(days(pooled("history"), 1, 2).build()).id();
    List<PausedLaunch> rival = new ArrayList<>();
    FaultyNetwork.CommandFate overtaken =
        (command, arguments, send) -> {
          if (!command.equals("launch") || !rival.isEmpty()) {
            return send.send();
          }
          rival.add(hold("stock"));
          Object waits = send.send();
          rival.get(0).finish();
          return waits;
        };

    assertThat(runtime(FaultyNetwork.to(store, overtaken)).build().backfill(id, NOTHING).status())
        .isEqualTo(Backfill.Status.COMPLETE);
    assertThat(actions(store.runs().list("history", 2).get(1).runId())).contains("run.waiting");
  }

  @Test
  void aChangedSizeCountsFromTheNextLaunch() {
    PausedLaunch holder = hold("stock");
    resize(2);
    assertExit(run(pooled("orders"), 1, NOTHING), ExitCode.OK);
    resize(0);

    assertExit(holder.finish(), ExitCode.OK);
    assertExit(run(pooled("orders"), 2, NOTHING), ExitCode.WAITING);
  }

  @Test
  void anUnknownPoolIsRefusedWithTheChoices() {
    Definition.Builder typo = orders().pool("wharehouse");
    String refusal = "orders: the policy has no pool 'wharehouse'. Its pools are: warehouse.";

    assertThatThrownBy(() -> store.deployments().validate(List.of(typo.build())))
        .hasMessageContaining(refusal);
    assertThatThrownBy(() -> deploy(typo)).hasMessageContaining(refusal);
    assertThatThrownBy(() -> run(typo, 1, NOTHING)).hasMessageContaining(refusal);
    assertThatThrownBy(() -> store.backfills().plan(days(typo, 1, 2).build()))
        .hasMessageContaining(refusal);
    assertThat(store.runs().list(1)).isEmpty();
  }

  @Test
  void aPolicyMustKeepThePoolsOfDeployedPipelines() {
    deploy(pooled("orders"));

    assertThatThrownBy(() -> store.policies().apply("pools: {lake: 1}", "tidy up"))
        .hasMessageContaining("leaves out pools that deployed pipelines use: warehouse (orders).");
    assertThatThrownBy(
            () -> store.policies().apply("pools: {warehouse: many, 'a b': 1, lake: }", "tidy up"))
        .hasMessageContainingAll(
            "3 problems",
            "is not a whole number from 0 to 10000",
            "the pool's name 'a b'",
            "'lake' has no value");
  }

  private static Definition.Builder pooled(String name) {
    return pipeline(name).pool("warehouse");
  }

  private PausedLaunch hold(String name) {
    return pause(request(pooled(name), 1).build(), NOTHING);
  }

  private void resize(int size) {
    store.policies().apply("pools: {warehouse: " + size + "}", "the warehouse's limit");
  }

  private PoolStore.PoolStatus pool() {
    return RuntimeStore.of(store).pools().list().get(0);
  }
}
