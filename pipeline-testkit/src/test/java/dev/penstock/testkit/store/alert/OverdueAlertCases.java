package dev.penstock.testkit.store.alert;

import static dev.penstock.testkit.internal.harness.TestThreads.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.BackfillRequest;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Missed deadlines and stale assets. The clock starts at noon on 10 July. */
public abstract class OverdueAlertCases extends AlertTestBase {
  private static final Duration MIDNIGHT = Duration.ofHours(12);

  private static Definition.Builder nightly() {
    return orders()
        .cron("0 2 * * *")
        .deadline(Duration.ofHours(1))
        .notify("oncall", "deadline", "recovered");
  }

  private static Definition.Builder launched() {
    return orders().deadline(Duration.ofHours(6)).notify("oncall", "deadline");
  }

  @Test
  void anIntervalThatNeverStartedIsToldOfOnce() throws Exception {
    deploy(nightly());
    watchAt(MIDNIGHT.plusHours(3).minusSeconds(1));
    assertThat(titles()).isEmpty();

    fixture.setTime(NOON.plus(MIDNIGHT.plusHours(3)));
    together(
        3,
        i -> {
          alerts().notice(false);
          return i;
        });
    watchAt(MIDNIGHT.plusHours(4));
    runtime.runDue(Map.of("orders", writes(GOOD)));

    assertThat(titles())
        .containsExactly(
            "orders 2026-07-10: not published in time", "orders 2026-07-10: recovered");
    assertThat(received("text").get(0))
        .contains(
            "It was due by 2026-07-11T03:00:00Z. It never started: no scheduler has opened its run.",
            "Next: pipeline scheduler --once --pipeline orders");
    assertThat(actions("orders")).containsOnlyOnce("schedule.missed");
  }

  @Test
  void aChangedScheduleIsNotLateForWhatCameBeforeItsDeployment() {
    Function<String, Definition.Builder> at =
        cron ->
            pipeline("orders")
                .cron(cron)
                .deadline(Duration.ofMinutes(10))
                .notify("oncall", "deadline");
    deploy(at.apply("50 23 * * *"));
    deploy(at.apply("0 2 * * *"));
    watchAt(Duration.ofMinutes(1));
    deploy(at.apply("0 * * * *").grain(Grain.HOUR));

    watchAt(Duration.ofMinutes(69));
    assertThat(titles()).isEmpty();
    watchAt(Duration.ofMinutes(70));
    assertThat(titles()).hasSize(1);
  }

  @Test
  void aPauseMakesOneMessageADay() {
    deploy(
        pipeline("orders")
            .cron("0 * * * *")
            .grain(Grain.HOUR)
            .deadline(Duration.ofMinutes(10))
            .notify("oncall", "deadline"));
    RuntimeStore.of(store).pauses().pause("orders", "upkeep");

    Stream.of(2, 3, 4, 13, 14).forEach(hours -> watchAt(Duration.ofHours(hours)));

    assertThat(received("cause")).hasSize(2).allMatch(cause -> cause.contains("paused"));
  }

  @Test
  void withoutAnExpressionItCountsFromTheEndOfTheInterval() {
    deploy(launched().timezone(ZoneId.of("Asia/Singapore")));

    watchAt(Duration.ofHours(10));

    assertThat(received("cause"))
        .containsExactly(
            "It was due by 2026-07-10T22:00:00Z. It never started: nothing has launched it.");
  }

  @Test
  void anyRunThatPublishesTheIntervalInTimeMeetsIt() {
    deploy(launched());
    run(launched(), 12, writes(GOOD));
    fixture.setTime(NOON.plus(MIDNIGHT));
    runtime.execute(another(launched(), 10), writes(GOOD));
    fixture.setTime(NOON.plus(MIDNIGHT.plusDays(1).plusHours(7)));
    run(launched(), 11, writes(GOOD));

    watchAt(Duration.ofDays(3));

    assertThat(received("cause"))
        .containsExactly(
            "It was due by 2026-07-12T06:00:00Z. It was published at 2026-07-12T07:00:00Z.");
  }

  @Test
  void anIsolatedBackfillDoesNotMeetIt() {
    deploy(launched());
    fixture.setTime(NOON.plus(MIDNIGHT));
    runtime.backfill(
        BackfillRequest.builder(launched().build(), day(10).date(), day(10).date())
            .isolate(true)
            .build(),
        writes(GOOD));

    watchAt(Duration.ofDays(1));

    assertThat(titles()).containsExactly("orders 2026-07-10: not published in time");
  }

  @Test
  void theCauseSaysWhereTheIntervalStands() {
    Function<String, Definition.Builder> named =
        name -> pipeline(name).deadline(Duration.ofMinutes(1)).notify("oncall", "deadline");
    Definition.Builder failed = named.apply("failed");
    Definition.Builder blocked = named.apply("blocked").output(daily("b").contract(contract()));
    Definition.Builder waiting = named.apply("waiting").input(Input.of("b"));
    Definition.Builder running = named.apply("running");
    deploy(failed, blocked, waiting, running, named.apply("ready").cron("0 0 * * *"));
    fixture.setTime(NOON.plus(MIDNIGHT));
    run(failed, 10, FAILS);
    run(blocked, 10, writes(REPEATED));
    run(waiting, 10, run -> {});
    RuntimeStore.of(store).dispatch().openDue();

    run(running, 10, run -> watchAt(MIDNIGHT.plusMinutes(1)));

    assertThat(received("cause"))
        .zipSatisfy(
            List.of(
                "Its output is blocked by the gate.",
                "Its run failed. BAD_DATA",
                "its run is ready, and no worker has taken it.",
                "Its run is still running, in attempt 1.",
                "Its run is waiting for b"),
            (cause, standing) -> assertThat(cause).contains(standing));
  }

  @Test
  void aPausedPipelinesDeadlineNamesThePause() {
    deploy(nightly());
    RuntimeStore.of(store).pauses().pause("orders", "warehouse upkeep");

    watchAt(Duration.ofDays(1));

    assertThat(received("text"))
        .singleElement()
        .asString()
        .contains("was paused by", ": warehouse upkeep", "Next: pipeline resume orders");
  }

  @Test
  void aNewDeploymentNeitherDropsNorRepeatsADeadline() {
    deploy(nightly());
    fixture.setTime(NOON.plus(MIDNIGHT.plusMinutes(150)));
    deploy(nightly().version("2"));
    watchAt(MIDNIGHT.plusHours(3));
    deploy(nightly().cron("0 5 * * *"));
    watchAt(MIDNIGHT.plusHours(9));
    store.deployments().undeploy("orders", "retired");
    watchAt(Duration.ofDays(5));

    assertThat(titles()).containsExactly("orders 2026-07-10: not published in time");
  }

  @Test
  void aLongDowntimeMakesOneMessage() {
    deploy(launched().grain(Grain.HOUR));

    watchAt(Duration.ofDays(9));

    assertThat(titles()).containsExactly("orders: 210 not published in time");
  }

  @Test
  void aStaleAssetIsToldOfOnceEachTime() {
    Definition.Builder totals =
        pipeline("totals").input(Input.of(ASSET)).output(daily("totals")).notify("oncall", "stale");
    deploy(orders(), totals);
    run(orders(), 1, writes(GOOD));
    run(totals, 1, writes(GOOD));
    watchAt(Duration.ofMinutes(1));
    assertThat(titles()).isEmpty();

    runtime.execute(another(orders(), 1), writes(GOOD));
    watchAt(Duration.ofMinutes(2));
    runtime.execute(
        another(totals, 1),
        run -> {
          watchAt(Duration.ofMinutes(3));
          FAILS.run(run);
        });
    watchAt(Duration.ofMinutes(4));
    assertThat(titles()).containsExactly("totals: stale");

    runtime.execute(another(totals, 1), writes(GOOD));
    watchAt(Duration.ofMinutes(5));
    runtime.execute(another(orders(), 1), writes(GOOD));
    watchAt(Duration.ofMinutes(6));
    assertThat(received("cause"))
        .hasSize(2)
        .allMatch(cause -> cause.startsWith("It is stale: its input gold.orders"));
  }

  @Test
  void aTriggeredPipelineHasTimeToCatchUp() {
    Definition.Builder totals =
        pipeline("totals")
            .input(Input.of(ASSET))
            .output(daily("totals"))
            .triggeredByInputs()
            .notify("oncall", "stale");
    deploy(orders(), totals);
    run(orders(), 1, writes(GOOD));
    run(totals, 1, writes(GOOD));
    runtime.execute(another(orders(), 1), writes(GOOD));
    watchAt(Duration.ZERO);
    watchAt(Duration.ofMinutes(14));
    assertThat(titles()).isEmpty();

    watchAt(Duration.ofMinutes(15));

    assertThat(received("asset")).containsExactly("totals");
  }

  @Test
  void anAssetThatIsOlderThanAReaderAllowsIsStaleForBoth() {
    deploy(
        orders().notify("oncall", "stale"),
        pipeline("report")
            .input(Input.of(ASSET).freshnessRequired(Duration.ofHours(30)))
            .notify("oncall", "stale"));
    run(orders(), 1, writes(GOOD));
    watchAt(Duration.ofHours(30));
    assertThat(titles()).isEmpty();

    watchAt(Duration.ofHours(31));
    watchAt(Duration.ofHours(32));

    assertThat(titles()).containsExactly("orders gold.orders: stale", "report gold.orders: stale");
  }
}
