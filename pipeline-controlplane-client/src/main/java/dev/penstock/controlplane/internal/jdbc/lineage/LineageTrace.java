package dev.penstock.controlplane.internal.jdbc.lineage;

import static java.util.stream.Collectors.groupingBy;

import dev.penstock.controlplane.internal.jdbc.asset.DatasetNameSpelling;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.catalog.CatalogRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.lineage.LineageWalk.WalkDirection;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.internal.model.asset.StoredConsumer;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.model.asset.StoredGraph.StoredEdge;
import dev.penstock.runtime.internal.model.asset.StoredGraph.StoredNode;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.model.run.StoredStaleRun;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.AssetConsumer;
import dev.penstock.runtime.store.StaleRun;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Follows a selection upstream or downstream: by what is deployed, by what last published each
 * asset, and by what other producers have reported. One instance answers one question.
 */
public final class LineageTrace {
  private final StoreTx tx;
  private final PartitionSelection selection;
  private final AssetUsage usage;
  private final ForeignGraph foreign;

  /** This does not check that the selection exists; {@link #ofKnown} does. */
  public LineageTrace(StoreTx tx, PartitionSelection selection) {
    this.tx = tx;
    this.selection = selection;
    usage = new AssetUsage(tx, selection.asset());
    foreign = new ForeignGraph(tx, usage);
  }

  /** Refuses an unknown asset, unless a definition has it as an input. */
  public static LineageTrace ofKnown(StoreTx tx, PartitionSelection selection) {
    LineageTrace trace = new LineageTrace(tx, selection);
    if (selection.partition().isPresent() || trace.usage.readers(selection.asset()).isEmpty()) {
      selection.require(tx, "trace");
    }
    return trace;
  }

  public StoredGraph lineage() {
    LineageWalk walk =
        LineageWalk.from(
            selection.asset(),
            WalkDirection.UPSTREAM,
            node -> Stream.concat(usage.edgesInto(node), foreign.edgesInto(node)));
    return graph(walk, new AssetStates(tx), unused -> List.of());
  }

  public StoredGraph impact() {
    AssetStates states = new AssetStates(tx);
    DownstreamPartitions affected = new DownstreamPartitions(tx, states, selection);
    return graph(downstream(affected, foreign::edgesOutOf), states, affected::of);
  }

  /** The runs to repeat, upstream first. */
  public List<StaleRun> staleRuns() {
    AssetStates states = new AssetStates(tx);
    DownstreamPartitions affected = new DownstreamPartitions(tx, states, selection);
    Map<AssetSlot, StoredStatus> unfit = new HashMap<>();
    return downstream(affected, unused -> Stream.empty()).assets().stream()
        .flatMap(asset -> affected.of(asset).stream())
        .flatMap(slot -> states.producingRun(slot).stream())
        .distinct()
        .filter(runId -> states.staleness(runId).isPresent())
        .map(runId -> staleRun(runId, states, unfit))
        .filter(stale -> tx.caller().scope().covers(stale.run().context().pipelineId()))
        .toList();
  }

  /** Registered consumers first, then our pipelines, then other producers' jobs. */
  public List<StoredConsumer> consumers(String asset) {
    List<StoredConsumer> all = new ArrayList<>(CatalogRepository.consumers(tx, asset));
    for (PipelineSpec reader : usage.readers(asset)) {
      if (!usage.producer(asset).equals(Optional.of(reader.pipelineId()))) {
        all.add(
            new StoredConsumer(reader.pipelineId(), AssetConsumer.Kind.PIPELINE, reader.owner()));
      }
    }
    all.addAll(foreign.readers(asset));
    return List.copyOf(all);
  }

  /** What is published counts too, even if its pipeline has since dropped the input. */
  private LineageWalk downstream(
      DownstreamPartitions affected, Function<String, Stream<StoredEdge>> others) {
    Map<String, List<StoredEdge>> published =
        affected.edges().stream().collect(groupingBy(StoredEdge::from));
    return LineageWalk.from(
        selection.asset(),
        WalkDirection.DOWNSTREAM,
        node ->
            Stream.of(
                    published.getOrDefault(node, List.of()).stream(),
                    usage.edgesOutOf(node),
                    others.apply(node))
                .flatMap(edges -> edges));
  }

  private StoredGraph graph(
      LineageWalk walk, AssetStates states, Function<String, List<AssetSlot>> affected) {
    List<StoredNode> nodes = new ArrayList<>();
    for (String asset : walk.assets()) {
      nodes.add(
          new StoredNode(
              DatasetNameSpelling.isForeign(asset)
                  ? ForeignGraph.status(asset)
                  : states.ofAsset(asset),
              usage.producer(asset).or(() -> foreign.writer(asset)),
              usage.owner(asset),
              consumers(asset),
              affected.apply(asset).stream().map(states::of).toList()));
    }
    return new StoredGraph(List.copyOf(nodes), walk.edges());
  }

  private StaleRun staleRun(String runId, AssetStates states, Map<AssetSlot, StoredStatus> unfit) {
    StoredRun run = RunRecordReader.get(tx, runId);
    return new StoredStaleRun(
        run,
        states.staleness(runId).orElseThrow(),
        DefinitionRepository.get(tx, run.definitionDigest()).isIncremental(),
        states.inputsOf(runId).slotsToRead().stream()
            .filter(states::isUnfit)
            .map(slot -> unfit.computeIfAbsent(slot, states::of))
            .toList());
  }
}
