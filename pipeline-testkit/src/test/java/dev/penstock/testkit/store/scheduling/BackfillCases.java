package dev.penstock.testkit.store.scheduling;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for backfills, which run a pipeline for each day of a range. */
public abstract class BackfillCases extends StoreTestBase {
  @Test
  void oneThatIsKilledIsResumedByTwoWorkersWithEachRunOnce() throws Exception {
    fixture.setTime(NOON);
    store.policies().apply("backfill: {max_days: 365}", "a year");
    BackfillRequest request =
        BackfillRequest.builder(
                pipeline("orders").build(), LocalDate.of(2023, 11, 20), LocalDate.of(2024, 6, 10))
            .build();
    String id = store.backfills().open(request).id();
    List<LocalDate> days = new CopyOnWriteArrayList<>();
    Job job =
        run -> {
          assertThat(store.backfills().find(id).orElseThrow().status())
              .isEqualTo(Backfill.Status.OPEN);
          days.add(run.context().date());
        };
    FaultyNetwork.CommandFate die =
        (command, arguments, send) -> {
          Object reply = send.send();
          if (command.equals("launch") && days.size() == 50) {
            throw new PipelineException(ExitCode.FAILED, "died");
          }
          return reply;
        };
    assertThatThrownBy(() -> runtime(FaultyNetwork.to(store, die)).build().backfill(id, job))
        .hasMessage("died");
    assertThat(store.backfills().open(request))
        .extracting(
            Backfill::id,
            each -> each.count(Backfill.Standing.PUBLISHED),
            each -> each.count(Backfill.Standing.RUNNING))
        .containsExactly(id, 50, 1);
    fixture.setTime(NOON.plus(LEASE));

    List<Backfill> ends = together(2, i -> runtime.backfill(id, job));

    assertThat(ends).extracting(Backfill::status).containsOnly(Backfill.Status.COMPLETE);
    assertThat(days).hasSize(204).doesNotHaveDuplicates();
    assertThat(store.runs().list(500))
        .hasSize(204)
        .allMatch(
            run ->
                run.status() == RunStatus.SUCCEEDED && run.context().reason() == Reason.BACKFILL);
  }

  @Test
  void aPlanChangesNothingAndNamesWhatIsMissing() {
    Definition.Builder report =
        pipeline("report")
            .input(Input.of(ASSET).lastPartitions(2))
            .output(daily("report"))
            .maxBackfillDaysWithoutApproval(3);
    Stream.of(2, 3, 4).forEach(day -> run(orders(), day, writes(GOOD)));
    run(report, 3, writes(GOOD));
    long last = store.audit().list(1).get(0).id();

    Backfill plan = store.backfills().plan(days(report, 2, 5).build());

    assertThat(plan.count(Backfill.Standing.PENDING)).isEqualTo(3);
    assertThat(plan.count(Backfill.Standing.SKIPPED)).isEqualTo(1);
    assertThat(plan.missingInputs())
        .containsExactly("gold.orders day=2026-07-01", "gold.orders day=2026-07-05");
    assertThat(plan.decisions())
        .extracting(PolicyDecision::outcome)
        .containsExactly(PolicyDecision.Outcome.NEEDS_APPROVAL);
    assertThat(store.audit().list(1).get(0).id()).isEqualTo(last);

    String id = store.backfills().open(days(report, 3, 5).build()).id();
    assertThat(runtime.backfill(id, writes(GOOD)).count(Backfill.Standing.WAITING)).isEqualTo(1);
    run(orders(), 5, writes(GOOD));
    assertThat(runtime.backfill(id, writes(GOOD)).status()).isEqualTo(Backfill.Status.COMPLETE);
  }

  @Test
  void parallelismIsReachedAndHoldsAmongAllWorkers() throws Exception {
    String id = store.backfills().open(days(pipeline("orders"), 1, 9).parallelism(3).build()).id();
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    CyclicBarrier three = new CyclicBarrier(3);

    together(
        3,
        i ->
            runtime.backfill(
                id,
                run -> {
                  most.accumulateAndGet(running.incrementAndGet(), Math::max);
                  three.await();
                  running.decrementAndGet();
                }));

    assertThat(most).hasValue(3);
  }

  @Test
  void onlyWhatFailedOrWasBlockedIsRetried() {
    String id = store.backfills().open(days(checked(), 1, 4).build()).id();
    Backfill first =
        runtime.backfill(
            id,
            run -> {
              int day = run.context().date().getDayOfMonth();
              (day == 1 ? writes(GOOD) : day == 2 ? fails(FailureClass.BAD_DATA) : writes(REPEATED))
                  .run(run);
            });
    assertThat(
            Stream.of(
                    Backfill.Standing.PUBLISHED,
                    Backfill.Standing.FAILED,
                    Backfill.Standing.BLOCKED)
                .map(first::count))
        .containsExactly(1, 1, 2);
    assertThat(store.backfills().runs(id, Set.of(Backfill.Standing.FAILED), 5))
        .singleElement()
        .extracting(run -> run.context().date())
        .isEqualTo(day(2).date());
    run(checked(), 4, writes("id,note\n4,by hand\n"));

    store.backfills().retry(id);

    assertThat(runtime.backfill(id, writes(GOOD)).count(Backfill.Standing.PUBLISHED)).isEqualTo(4);
    assertThat(store.runs().list(20)).hasSize(7);
    assertThat(visible(ASSET, 4).orElseThrow()).contains("by hand");
  }

  @Test
  void cancellingStopsItsRunsAndKeepsWhatIsPublished() {
    BackfillRequest request = days(orders(), 1, 5).build();
    String id = store.backfills().open(request).id();

    Backfill ended =
        runtime.backfill(
            id,
            run -> {
              if (run.context().date().equals(day(2).date())) {
                store.backfills().cancel(id, "wrong code");
              }
              writes(GOOD).run(run);
            });

    assertThat(ended)
        .extracting(Backfill::status, each -> each.count(Backfill.Standing.CANCELLED))
        .containsExactly(Backfill.Status.CANCELLED, 4);
    assertThat(visible(ASSET, 2)).isEmpty();
    Backfill anew = runtime.backfill(store.backfills().open(request).id(), writes(GOOD));
    assertThat(Stream.of(Backfill.Standing.SKIPPED, Backfill.Standing.PUBLISHED).map(anew::count))
        .containsExactly(1, 4);
  }

  @Test
  void downstreamIsTriggeredOnlyIfAsked() {
    deploy(ScheduleCases.weekly());
    Map<String, Job> jobs = Map.of("weekly", writes(GOOD));

    runtime.backfill(store.backfills().open(days(orders(), 6, 12).build()).id(), writes(GOOD));
    assertThat(runtime.runDue(jobs)).isEmpty();
    runtime.backfill(
        store.backfills().open(days(orders(), 13, 19).triggerDownstream(true).build()).id(),
        writes(GOOD));
    assertThat(runtime.runDue(jobs))
        .singleElement()
        .extracting(result -> result.run().context().date())
        .isEqualTo(day(13).date());
  }

  @Test
  void daysThatHaveNotEndedAreRefused() {
    fixture.setTime(NOON);

    assertThatThrownBy(() -> store.backfills().open(days(orders(), 8, 10).build()))
        .hasMessageContaining(
            "has not ended. Both days are included, so end it on 2026-07-09 at the latest.");
    assertThat(
            store.backfills().open(days(orders(), 8, 9).build()).count(Backfill.Standing.PENDING))
        .isEqualTo(2);
  }

  @Test
  void aScheduleTakesOverARunThatABackfillLeftWaiting() {
    deploy(ScheduleCases.weekly());
    String id = store.backfills().open(days(ScheduleCases.weekly(), 6, 12).build()).id();
    runtime.backfill(id, writes(GOOD));
    IntStream.rangeClosed(6, 12).forEach(day -> run(orders(), day, writes(GOOD)));

    assertThat(runtime.runDue(Map.of("weekly", writes(GOOD)))).hasSize(1);

    assertThat(store.runs().list("weekly", 5)).hasSize(1);
    assertThat(store.backfills().find(id).orElseThrow().count(Backfill.Standing.PUBLISHED))
        .isEqualTo(1);
  }

  @Test
  void askedForAgainItRunsWhatHasBeenInvalidatedAsItsPlanSays() {
    BackfillRequest request = days(orders(), 1, 3).build();
    runtime.backfill(store.backfills().open(request).id(), writes("first"));
    store.assets().invalidate(ASSET, day(2), "wrong");
    runtime.execute(request(orders(), 3).reprocess("a try").build(), fails(FailureClass.BAD_DATA));

    Backfill plan = store.backfills().plan(request);
    runtime.backfill(store.backfills().open(request).id(), writes("second"));

    assertThat(plan.count(Backfill.Standing.PENDING)).isEqualTo(1);
    assertThat(IntStream.rangeClosed(1, 3).mapToObj(day -> visible(ASSET, day).orElseThrow()))
        .containsExactly("first", "second", "first");
  }

  public static BackfillRequest.Builder days(Definition.Builder definition, int from, int to) {
    return BackfillRequest.builder(definition.build(), day(from).date(), day(to).date());
  }
}
