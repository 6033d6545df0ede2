package dev.penstock.testkit.store.asset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.AssetGraph;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.BackfillRequest;
import dev.penstock.runtime.store.StaleRun;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for the graph of assets: lineage, impact, and which partitions need a refresh. */
public abstract class AssetGraphCases extends StoreTestBase {
  @Test
  void edgesComeFromWhatIsDeployedAndFromWhatLastPublished() {
    run(orders().input(Input.of("crm").externalTable("crm.accounts")), 3, writes("3"));
    run(makes("b", Input.of(ASSET), Input.of("b").onMissing(OnMissing.SKIP)), 3, writes("3"));
    store.deployments().deploy(List.of(makes("a", Input.of("b"), Input.of(ASSET)).build()));
    runtime.backfill(
        store
            .backfills()
            .open(
                BackfillRequest.builder(
                        makes("c", Input.of(ASSET)).build(), day(3).date(), day(3).date())
                    .isolate(true)
                    .build())
            .id(),
        writes("apart"));
    assertThat(store.assets().list())
        .anyMatch(asset -> asset.name().startsWith("isolated-") && asset.latest().isPresent());

    AssetGraph lineage = store.assets().lineage("a");
    assertThat(lineage.nodes())
        .map(node -> node.asset() + " " + node.status().state())
        .containsExactly("a UNKNOWN", "b PARTIAL", "gold.orders FRESH", "crm UNKNOWN");
    assertThat(edges(lineage))
        .containsExactly("b>a", "b>b", "crm>gold.orders", "gold.orders>a", "gold.orders>b");
    assertThat(store.assets().impact("crm").nodes())
        .map(node -> node.asset() + " " + node.partitions().size())
        .containsExactly("crm 0", "gold.orders 1", "b 1", "a 0");
    assertThatThrownBy(() -> store.assets().impact("gold.order"))
        .hasMessage(
            "Cannot trace gold.order: this store has no such asset (closest: gold.orders).");
  }

  @Test
  void aCorrectionReachesJustThePartitionsMadeFromIt() {
    diamond();
    store.assets().addConsumer("a", "board", "#bi");
    runtime.execute(another(orders(), 2), writes("corrected"));

    AssetGraph impact = store.assets().impact(ASSET, day(2));
    assertThat(impact.nodes())
        .flatMap(AssetGraph.Node::partitions)
        .map(each -> AssetSlot.of(each) + ": " + each.staleBecause().orElse("fine"))
        .containsExactly(
            "gold.orders day=2026-07-02: fine",
            "y day=2026-07-02: its input gold.orders day=2026-07-02 was replaced",
            "z day=2026-07-02: its input gold.orders day=2026-07-02 was replaced",
            "z day=2026-07-03: its input gold.orders day=2026-07-02 was replaced",
            "a day=2026-07-02: its input y day=2026-07-02 is stale, since gold.orders day=2026-07-02 was replaced",
            "a day=2026-07-03: its input z day=2026-07-03 is stale, since gold.orders day=2026-07-02 was replaced");
    AssetGraph.Node last = impact.nodes().get(3);
    assertThat(last.owner()).contains("data-team");
    assertThat(last.consumers()).map(AssetConsumer::name).containsExactly("board");
    assertThat(store.assets().impact(ASSET).nodes().get(3).partitions())
        .map(AssetStatus::state)
        .containsExactly(AssetState.STALE, AssetState.STALE, AssetState.FRESH);
  }

  @Test
  void staleRunsComeInAnOrderThatLeavesNothingStale() {
    diamond();
    store.assets().invalidate(ASSET, day(3), "wrong");
    assertThat(store.assets().staleRuns("y"))
        .map(AssetGraphCases::text)
        .containsExactly(
            "y 3 [gold.orders day=2026-07-03]",
            "a 3 [y day=2026-07-03, z day=2026-07-03]",
            "a 4 [z day=2026-07-04]");

    run(orders(), 3, writes("corrected"));
    List<StaleRun> stale = store.assets().staleRuns(ASSET, day(3));
    assertThat(stale)
        .map(AssetGraphCases::text)
        .containsExactly(
            "y 3 []",
            "z 3 []",
            "z 4 []",
            "a 3 [y day=2026-07-03, z day=2026-07-03]",
            "a 4 [z day=2026-07-04]");
    stale.forEach(
        each ->
            assertExit(
                runtime.refresh(each.run().runId(), each.cause(), writes("new")).orElseThrow(),
                ExitCode.OK));
    assertThat(store.assets().staleRuns(ASSET)).isEmpty();
  }

  @Test
  void aDroppedInputCountsUntilWhatWasMadeFromItIsReplaced() {
    run(orders(), 2, writes("2"));
    run(makes("a", Input.of(ASSET)), 2, writes("with"));
    run(makes("a"), 3, writes("without"));
    assertThat(edges(store.assets().impact(ASSET))).containsExactly("gold.orders>a");

    runtime.execute(another(makes("a"), 2), writes("without"));
    assertThat(edges(store.assets().impact(ASSET))).isEmpty();
  }

  @Test
  void pipelinesThatAreNotDeployedMayMakeACycle() {
    run(makes("a", Input.of("b").onMissing(OnMissing.SKIP)), 3, writes("a"));
    run(makes("b", Input.of("a")), 3, writes("b"));

    assertThat(edges(store.assets().lineage("a"))).containsExactly("a>b", "b>a");
    assertThat(store.assets().staleRuns("a"))
        .map(stale -> stale.run().context().pipelineId())
        .containsExactly("a", "b");
  }

  /**
   * The most downstream asset sorts first by name, so that sorting by name cannot pass the tests.
   */
  private void diamond() {
    run(orders(), 1, writes("first"));
    for (int day : List.of(2, 3, 4)) {
      run(orders(), day, writes("first"));
      run(makes("z", Input.of(ASSET).lastPartitions(2)), day, writes("z"));
      run(makes("y", Input.of(ASSET)), day, writes("y"));
      run(makes("a", Input.of("y"), Input.of("z")), day, writes("a"));
    }
  }

  private static Definition.Builder makes(String asset, Input... inputs) {
    Definition.Builder definition = pipeline(asset).output(daily(asset));
    Stream.of(inputs).forEach(definition::input);
    return definition;
  }

  private static List<String> edges(AssetGraph graph) {
    return graph.edges().stream().map(edge -> edge.from() + ">" + edge.to()).toList();
  }

  private static String text(StaleRun stale) {
    RunContext context = stale.run().context();
    return context.pipelineId()
        + " "
        + context.date().getDayOfMonth()
        + " "
        + stale.unfitInputs().stream().map(AssetSlot::of).toList();
  }
}
