package dev.penstock.testkit.store.asset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Arrival;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Assets;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for the computed states of assets, and for what people declare about them. */
public abstract class AssetStateCases extends StoreTestBase {
  private static final String REPORT = "report";

  @Test
  void anAssetIsMaterializingOnlyUnderALiveLease() {
    fixture.setTime(NOON);
    PausedLaunch first =
        closing(new PausedLaunch(withoutHeartbeats(), request(orders(), 3).build(), writes("3")));
    assertThat(state(ASSET))
        .isEqualTo("MATERIALIZING: run " + first.runId() + " is writing day=2026-07-03");
    assertThat(state(ASSET, 2)).isEqualTo("UNKNOWN: nothing is published");

    fixture.setTime(NOON.plus(LEASE));
    assertThat(state(ASSET)).isEqualTo("UNKNOWN: nothing is published");
    first.finish();
    assertThat(state(ASSET)).isEqualTo("FRESH: up to date with its inputs");

    PausedLaunch earlier = pause(request(orders(), 2).build(), writes("2"));
    assertThat(state(ASSET)).startsWith("FRESH");
    earlier.finish();
    pause(request(orders(), 4).build(), writes("4"));
    assertThat(state(ASSET)).startsWith("MATERIALIZING");
    assertThat(state(ASSET, 3)).startsWith("FRESH");
  }

  @Test
  void aWarningDegradesAndAGapComesBeforeIt() {
    run(checked(), 3, writes("id,note\n1,\n"));
    run(checked().input(Input.of("raw").onMissing(OnMissing.SKIP)), 4, writes("id,note\n1,\n"));

    assertThat(state(ASSET, 3)).startsWith("DEGRADED: published despite ").contains("note");
    assertThat(state(ASSET, 4)).isEqualTo("PARTIAL: made without raw");
  }

  @Test
  void aSkippedInputMakesItStaleOnceItArrivesInItsWindow() {
    Definition.Builder report = report(Input.of(ASSET).lastPartitions(2).onMissing(OnMissing.SKIP));
    run(report, 3, writes("from nothing"));
    Stream.of(1, 4).forEach(day -> run(orders(), day, writes("outside")));
    run(report, 5, writes("from one"));
    assertThat(state(REPORT, 3)).isEqualTo("PARTIAL: made without gold.orders");
    assertThat(state(REPORT, 5)).isEqualTo("PARTIAL: made without gold.orders day=2026-07-05");

    Stream.of(2, 5).forEach(day -> run(orders(), day, writes("late")));
    assertThat(state(REPORT, 3))
        .isEqualTo("STALE: its input gold.orders day=2026-07-02 arrived after it was skipped");
    assertThat(state(REPORT, 5)).startsWith("STALE: its input gold.orders day=2026-07-05 arrived");
    assertThat(store.assets().staleRuns(ASSET, day(2)))
        .singleElement()
        .extracting(stale -> stale.run().context().date())
        .isEqualTo(day(3).date());
  }

  @Test
  void tomorrowsDataIsNoCorrection() {
    Definition.Builder rates = pipeline("rates").output(Output.of("rates"));
    for (int day : List.of(2, 3)) {
      run(rates, day, writes("rates"));
      run(report(Input.of("rates")), day, writes("report"));
    }
    runtime.execute(another(rates, 3), writes("corrected"));

    assertThat(state(REPORT, 2)).startsWith("FRESH");
    assertThat(state(REPORT, 3)).isEqualTo("STALE: its input rates was replaced");
  }

  @Test
  void aRunThatReadsItsOwnOutputDoesNotOutdateItself() {
    Definition.Builder total =
        pipeline("total")
            .input(Input.of("total").onMissing(OnMissing.SKIP))
            .output(Output.of("total"));
    Definition.Builder carried = report(Input.of(REPORT).snapshot().onMissing(OnMissing.SKIP));
    for (int day : List.of(1, 2, 3)) {
      runtime.execute(another(total, 1), writes("total"));
      run(carried, day, writes("carried"));
    }
    assertThat(state("total")).startsWith("FRESH");
    assertThat(state(REPORT)).startsWith("FRESH");

    runtime.execute(another(carried, 1), writes("corrected"));
    assertThat(state(REPORT, 1)).startsWith("FRESH");
    assertThat(store.assets().staleRuns(REPORT))
        .hasSize(2)
        .allSatisfy(stale -> runtime.refresh(stale.run().runId(), "carry on", writes("again")));
    assertThat(store.assets().statuses(REPORT, 10))
        .extracting(AssetStatus::state)
        .containsOnly(AssetState.FRESH);
  }

  @Test
  void theLatestPartitionIsStaleOnceItsScheduleHasMissedAWholeCycle() {
    fixture.setTime(NOON);
    Definition.Builder nightly = orders().cron("0 2 * * *");
    Stream.of(1, 2).forEach(day -> run(nightly, day, writes("old")));
    store.deployments().deploy(List.of(nightly.build()));

    fixture.setTime(Instant.parse("2026-07-12T01:59:59Z"));
    assertThat(state(ASSET)).startsWith("FRESH");
    fixture.setTime(Instant.parse("2026-07-12T02:00:00Z"));
    assertThat(state(ASSET))
        .isEqualTo(
            "STALE: orders was due at 2026-07-11T02:00:00Z, and has not published it a whole cycle later");
    assertThat(state(ASSET, 1)).startsWith("FRESH");
    assertThat(store.assets().staleRuns(ASSET)).isEmpty();

    run(nightly, 10, writes("late"));
    assertThat(state(ASSET)).startsWith("FRESH");
  }

  @Test
  void anInvalidVersionHoldsItsDependantsUntilItIsCorrected() {
    fixture.setTime(NOON);
    Definition.Builder report = report(Input.of(ASSET).lastPartitions(2));
    Stream.of(1, 2, 3).forEach(day -> run(orders(), day, writes("wrong")));
    run(report, 2, writes("early"));

    Assets anns = closing(fixture.connect("ann")).assets();
    assertThat(anns.invalidate(ASSET, day(2), "wrong prices"))
        .isEqualTo(store.assets().invalidate(ASSET, day(2), "again"));
    assertThat(state(ASSET, 2))
        .isEqualTo("INVALID: invalidated by ann at 2026-07-10T12:00:00Z: wrong prices");
    assertThat(actions(ASSET)).containsOnlyOnce("asset.invalidated");
    assertThat(visible(ASSET, 2)).contains("wrong");
    assertThat(state(REPORT))
        .isEqualTo("STALE: its input gold.orders day=2026-07-02 was invalidated");
    assertThat(run(report, 3, writes("no")).run().waitingFor())
        .containsExactly("gold.orders day=2026-07-02 (invalidated)");

    assertThat(run(orders(), 2, writes("right")).run().context().reason())
        .isEqualTo(Reason.CORRECTION);
    assertThat(state(ASSET, 2)).startsWith("FRESH");
    assertExit(run(report, 3, writes("yes")), ExitCode.OK);
    assertThat(state(REPORT, 2))
        .isEqualTo("STALE: its input gold.orders day=2026-07-02 was replaced");
  }

  @Test
  void anInvalidationCanBeTakenBack() {
    Stream.of(2, 3).forEach(day -> run(orders(), day, writes("fine")));
    assertThat(store.assets().invalidateAll(ASSET, "a scare"))
        .extracting(AssetStatus::state)
        .containsExactly(AssetState.INVALID, AssetState.INVALID);
    assertExit(run(report(Input.of(ASSET)), 3, writes("held")), ExitCode.WAITING);

    assertThat(store.assets().revalidate(ASSET, day(3), "checked").state())
        .isEqualTo(AssetState.FRESH);
    assertExit(run(report(Input.of(ASSET)), 3, writes("freed")), ExitCode.OK);
    store.assets().revalidateAll(ASSET, "all checked");
    store.assets().revalidateAll(ASSET, "again");

    assertThat(store.audit().subject(ASSET).list(3))
        .map(entry -> entry.action() + " " + entry.detail())
        .containsExactly(
            "asset.revalidated day=2026-07-02: all checked",
            "asset.revalidated day=2026-07-03: checked",
            "asset.invalidated day=2026-07-02 to 2026-07-03 (2 partitions): a scare");
  }

  @Test
  void aRunWaitsForAnInputThatIsNotFreshEnough() {
    Definition.Builder report = report(Input.of(ASSET).freshnessRequired(Duration.ofHours(2)));
    fixture.setTime(NOON);
    run(orders(), 3, writes("old"));
    fixture.setTime(NOON.plus(Duration.ofHours(3)));

    RunResult held = run(report, 3, writes("no"));
    assertExit(held, ExitCode.WAITING);
    assertThat(held.run().waitingFor())
        .containsExactly("gold.orders (last published at 2026-07-10T12:00:00Z, more than 2h ago)");
    run(orders(), 4, writes("new"));
    assertExit(run(report, 3, writes("yes")), ExitCode.OK);
  }

  @Test
  void aDeprecatedAssetKeepsItsConsumersAndTakesNoNewOnes() {
    Assets assets = store.assets();
    run(orders(), 3, writes("3"));
    run(report(Input.of(ASSET)), 3, writes("3"));
    store.deployments().deploy(List.of(pipeline("mailer").input(Input.of(ASSET)).build()));
    assertThat(assets.addConsumer(ASSET, "board", "bi@example.com")).isTrue();
    assertThat(assets.addConsumer(ASSET, "board", "bi@example.com")).isFalse();
    assets.invalidate(ASSET, day(3), "wrong");

    assertThat(assets.deprecate(ASSET, "use gold.sales"))
        .isEqualTo(assets.deprecate(ASSET, "again"));
    assertThat(state(ASSET)).startsWith("DEPRECATED: deprecated by ").endsWith(": use gold.sales");
    assertThatThrownBy(() -> assets.addConsumer(ASSET, "sheet", "cy"))
        .hasMessage(
            "Cannot add a consumer to gold.orders: it is deprecated, and takes no new ones. See 'pipeline assets show gold.orders'.");
    assets.addConsumer(ASSET, "board", "#bi");
    assertThat(assets.consumers(ASSET))
        .map(each -> each.kind() + " " + each.name() + " " + each.contact())
        .containsExactly(
            "REGISTERED board #bi", "PIPELINE mailer data-team", "PIPELINE report data-team");

    assertThat(assets.removeConsumer(ASSET, "board")).isTrue();
    assertThat(assets.removeConsumer(ASSET, "board")).isFalse();
    assertThat(assets.reinstate(ASSET, "needed").deprecation()).isEmpty();
    assertThat(assets.reinstate(ASSET, "again").state()).isEqualTo(AssetState.INVALID);
    assertThat(actions(ASSET))
        .endsWith(
            "asset.consumer_added",
            "asset.invalidated",
            "asset.deprecated",
            "refused.add_consumer",
            "asset.consumer_added",
            "asset.consumer_removed",
            "asset.reinstated");
  }

  @Test
  void refusalsSayWhyAndAreAudited() {
    Assets assets = store.assets();
    run(orders(), 3, writes("3"));
    assets.record(Arrival.of("vendor", "/drop"));

    assertThatThrownBy(() -> assets.deprecate("gold.order", "old"))
        .hasMessage(
            "Cannot deprecate gold.order: this store has no such asset (closest: gold.orders).");
    assertThatThrownBy(() -> assets.invalidate(ASSET, day(4), "wrong"))
        .hasMessage("Cannot invalidate gold.orders day=2026-07-04: nothing is published there.");
    assertThatThrownBy(() -> assets.revalidate(ASSET, Partition.parse("date=2026-07-03"), "fine"))
        .hasMessageEndingWith("it is partitioned by day into days in UTC. Name the start of one.");
    assertThatThrownBy(() -> assets.invalidateAll(ASSET, " "))
        .hasMessageStartingWith("Cannot use that reason");
    assertThatThrownBy(() -> assets.addConsumer(ASSET, "a b", "cy"))
        .hasMessageStartingWith("Cannot use the consumer name 'a b'");
    assertThatThrownBy(() -> assets.status("vendor", day(3)))
        .hasMessageEndingWith("vendor day=2026-07-03: it has no partitions. Leave that out.");

    assertThat(actions("gold.order")).containsExactly("refused.deprecate");
    assertThat(actions(ASSET))
        .endsWith(
            "refused.invalidate",
            "refused.revalidate",
            "refused.invalidate",
            "refused.add_consumer");
    assertThat(state(ASSET)).startsWith("FRESH");
  }

  private static Definition.Builder report(Input input) {
    return pipeline(REPORT).input(input).output(daily(REPORT));
  }

  private String state(String asset) {
    return text(store.assets().find(asset).orElseThrow().status());
  }

  private String state(String asset, int day) {
    return text(store.assets().status(asset, day(day)));
  }

  private static String text(AssetStatus status) {
    return status.state() + ": " + status.cause();
  }
}
