package dev.penstock.testkit.store.scheduling;

import static dev.penstock.testkit.store.scheduling.BackfillCases.days;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.model.cost.MonthlyCost;
import dev.penstock.runtime.internal.model.cost.PricedUsage;
import dev.penstock.runtime.internal.model.cost.UsageTotal;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.CostStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.view.CostViews;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cases for what attempts use, what that costs, and the budget of a backfill. */
public abstract class CostCases extends StoreTestBase {
  private static final String PRICES =
      "prices: {currency: USD, run_hour: 6, figures: {credits: 2}}";
  private static final LocalDate JULY = LocalDate.of(2026, 7, 1);

  private Instant now = NOON;

  @BeforeEach
  void setPrices() {
    fixture.setTime(now);
    store.policies().apply(PRICES, "this year's prices");
  }

  @Test
  void aRunCountsAllItsAttempts() {
    run(
        checked(),
        1,
        run -> {
          uses(60, 0.25).run(run);
          fails(FailureClass.TRANSIENT).run(run);
        });
    RunResult result =
        run(
            checked(),
            1,
            run -> {
              uses(30, 0.5).run(run);
              run.usage("credits", 0.1);
              run.usage("api_calls", 7);
              writes(GOOD).run(run);
            });

    PricedUsage used = costs().ofRun(result.run().runId());

    assertThat(used.usage().runs()).isEqualTo(1);
    assertThat(used.usage().millis()).isEqualTo(90_000);
    assertThat(used.usage().measured())
        .extracting(MeasuredUsage::bytes, MeasuredUsage::rows, MeasuredUsage::figures)
        .containsExactly(
            (long) GOOD.length(),
            1L,
            Map.of("credits", new BigDecimal("0.85"), "api_calls", new BigDecimal("7")));
    assertThat(used.cost().orElseThrow()).hasToString("1.85 USD");
  }

  @Test
  void aWorkerThatDiedCountsUpToItsLastHeartbeat() {
    PausedLaunch dead =
        closing(
            new PausedLaunch(
                withoutHeartbeats(), request(pipeline("orders"), 1).build(), any -> {}));
    fixture.setTime(NOON.plusSeconds(60));
    MeasuredUsage soFar = new MeasuredUsage(500, 0, 0, Map.of("credits", BigDecimal.ONE));
    RuntimeStore.of(store)
        .workers()
        .renew(
            new AttemptStore.AttemptLease(dead.runId(), 1),
            new AttemptProgress(Map.of(), List.of(), Optional.empty(), Optional.of(soFar)));
    fixture.setTime(NOON.plus(Duration.ofDays(9)));
    assertThat(costs().ofRun(dead.runId()).usage().millis())
        .isEqualTo(LEASE.plusSeconds(60).toMillis());

    runtime.recover();

    assertThat(costs().ofRun(dead.runId()).usage()).isEqualTo(new UsageTotal(1, 60_000, soFar));
  }

  @Test
  void whatACancelledJobReportsStillCounts() {
    PausedLaunch launch = pause(request(pipeline("orders"), 1).build(), any -> {});
    store.runs().cancel(launch.runId(), "too dear");

    launch.finishWith(run -> run.usage("credits", 4));

    assertThat(costs().ofRun(launch.runId()).cost().orElseThrow()).hasToString("8.00 USD");
  }

  @Test
  void monthsAndOwnersAreKeptApartAndOutliveAPrune() {
    IntStream.rangeClosed(1, 3).forEach(day -> run(pipeline("orders"), day, uses(0, 1)));
    run(Definition.builder("orders", "finance"), 4, uses(0, 5));
    now = Instant.parse("2026-07-31T23:59:30Z");
    fixture.setTime(now);
    run(pipeline("stock"), 1, uses(60, 0));
    run(pipeline("stock"), 2, uses(0, 0.5));
    List<MonthlyCost> before = months();

    assertThat(before)
        .extracting(
            row -> row.month().getMonthValue(),
            MonthlyCost::pipelineId,
            MonthlyCost::owner,
            row -> row.used().usage().runs(),
            row -> row.used().cost().orElseThrow().toString())
        .containsExactly(
            tuple(7, "orders", "data-team", 3L, "6.00 USD"),
            tuple(7, "orders", "finance", 1L, "10.00 USD"),
            tuple(7, "stock", "data-team", 1L, "0.10 USD"),
            tuple(8, "stock", "data-team", 1L, "1.00 USD"));
    assertThat(costs().byMonth(JULY, JULY, Optional.of("stock"))).containsExactly(before.get(2));

    fixture.setTime(now.plus(Duration.ofDays(100)));
    assertThat(store.maintenance().prune(Duration.ofDays(30)).runs()).isGreaterThan(3);

    assertThat(months()).isEqualTo(before);
    store.policies().apply("prices: {currency: EUR, figures: {credits: 3}}", "a new contract");
    assertThat(months().get(0).used().cost().orElseThrow()).hasToString("9.00 EUR");
  }

  @Test
  void aBackfillIsEstimatedFromRunsOfOneIntervalThatWorked() {
    assertThat(plan(5, 9).estimate()).isEmpty();
    run(pipeline("orders"), 1, uses(60, 1));
    run(pipeline("orders"), 2, uses(0, 2));
    run(pipeline("orders"), 3, fails(FailureClass.BAD_DATA));
    runtime.execute(
        RunRequest.builder(pipeline("orders").build())
            .interval(
                new Interval(
                    Instant.parse("2026-06-01T00:00:00Z"), Instant.parse("2026-06-20T00:00:00Z")))
            .build(),
        uses(0, 99));

    PricedUsage estimate = plan(2, 6).estimate().orElseThrow();

    assertThat(CostViews.describe(estimate)).startsWith("12.20 USD: 2.0 min").endsWith("credits=6");
    assertThat(estimate.usage().runs()).isEqualTo(4);
  }

  @Test
  void aBackfillStopsBeforeItsBudgetAndGoesOnWithAHigherOne() {
    BackfillRequest.Builder request = days(pipeline("orders"), 1, 9).parallelism(4);
    Job threeDollars = run -> run.usage("credits", 1.5);

    StoredBackfill stopped =
        (StoredBackfill) runtime.backfill(request.budget(BigDecimal.TEN).build(), threeDollars);

    assertThat(stopped.isHeld()).isTrue();
    assertThat(stopped.counts())
        .isEqualTo(Map.of(Backfill.Standing.PUBLISHED, 3, Backfill.Standing.PENDING, 6));
    assertThat(stopped.cost().orElseThrow().spent().cost().orElseThrow()).hasToString("9.00 USD");
    assertThat(
            runtime
                .backfill(days(pipeline("orders"), 1, 9).build(), threeDollars)
                .count(Backfill.Standing.PUBLISHED))
        .as("repeated with no budget")
        .isEqualTo(3);
    costs().setBudget(stopped.id(), new BigDecimal("15.00"));
    assertThat(runtime.backfill(stopped.id(), threeDollars).count(Backfill.Standing.PUBLISHED))
        .isEqualTo(5);
    assertThat(
            runtime.backfill(request.budget(new BigDecimal("27")).build(), threeDollars).status())
        .isEqualTo(Backfill.Status.COMPLETE);
    assertThat(store.audit().subject(stopped.id()).list(20))
        .extracting(AuditEntry::detail)
        .contains("budget 15");
  }

  @Test
  void runsThatHaveWaitedForInputsAreHeldToTheBudget() {
    Definition.Builder report = pipeline("report").input(Input.of(ASSET));
    run(orders(), 9, writes(GOOD));
    run(report, 9, uses(0, 0.5));
    String id =
        runtime.backfill(days(report, 1, 4).budget(BigDecimal.TEN).build(), uses(0, 25)).id();
    IntStream.rangeClosed(1, 4).forEach(day -> run(orders(), day, writes(GOOD)));

    StoredBackfill stopped = (StoredBackfill) runtime.backfill(id, uses(0, 25));

    assertThat(stopped.count(Backfill.Standing.PUBLISHED)).isEqualTo(1);
    assertThat(stopped.isHeld()).isTrue();
  }

  @Test
  void intervalsThatAreDoneCountNeitherInTheEstimateNorAgainstTheBudget() {
    IntStream.rangeClosed(3, 6).forEach(day -> run(pipeline("orders"), day, uses(0, 0.5)));

    StoredBackfill opened =
        (StoredBackfill)
            store
                .backfills()
                .open(days(pipeline("orders"), 1, 6).budget(new BigDecimal(2)).build());

    assertThat(opened.cost().orElseThrow().estimate().orElseThrow().cost().orElseThrow())
        .hasToString("2.00 USD");
    assertThat(runtime.backfill(opened.id(), uses(0, 0.5)).status())
        .isEqualTo(Backfill.Status.COMPLETE);
  }

  @Test
  void failedRunsUseUpABudgetToo() {
    Backfill stopped =
        runtime.backfill(
            days(pipeline("orders"), 1, 9).parallelism(4).budget(BigDecimal.TEN).build(),
            run -> {
              run.usage("credits", 2.5);
              fails(FailureClass.BAD_DATA).run(run);
            });

    assertThat(((StoredBackfill) stopped).counts())
        .isEqualTo(Map.of(Backfill.Standing.FAILED, 2, Backfill.Standing.PENDING, 7));
  }

  @Test
  void aBudgetNeedsPrices() {
    BackfillRequest request = days(pipeline("orders"), 1, 2).budget(BigDecimal.TEN).build();
    String id = store.backfills().open(request).id();
    store.policies().apply("prices: {}", "no more prices");

    assertThatThrownBy(() -> store.backfills().open(request))
        .hasMessageContaining("the policy has no prices");
    assertThat(runtime.backfill(id, any -> {}).count(Backfill.Standing.PENDING)).isEqualTo(2);
    assertThatThrownBy(
            () ->
                store
                    .policies()
                    .apply("prices: {cpu_hour: '0,5', hour: 1, figures: {Credits: 1}}", "typos"))
        .hasMessageContainingAll(
            "4 problems",
            "needs a 'currency'",
            "cpu_hour '0,5' is not a number",
            "unknown key 'hour'",
            "the figure's name 'Credits'");
  }

  /** A job that takes so many seconds on the store's clock, and reports credits. */
  private Job uses(int seconds, double credits) {
    return run -> {
      now = now.plusSeconds(seconds);
      fixture.setTime(now);
      run.usage("credits", credits);
    };
  }

  private BackfillCost plan(int from, int to) {
    return ((StoredBackfill) store.backfills().plan(days(pipeline("orders"), from, to).build()))
        .cost()
        .orElseThrow();
  }

  private List<MonthlyCost> months() {
    return costs().byMonth(JULY, JULY.plusMonths(1), Optional.empty());
  }

  private CostStore costs() {
    return RuntimeStore.of(store).costs();
  }
}
