package dev.penstock.controlplane.internal.jdbc.lineage;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.model.run.StoredStaleRun;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.StaleRun;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Follows a selection upstream or downstream. */
public final class LineageTrace {
  private final StoreTx tx;
  private final PartitionSelection selection;
  private final AssetDependencies dependencies;
  private final AssetStates states;

  public LineageTrace(StoreTx tx, PartitionSelection selection) {
    this.tx = tx;
    this.selection = selection;
    dependencies = new AssetDependencies(tx, selection.asset());
    if (selection.partition().isPresent() || !dependencies.isRead(selection.asset())) {
      selection.require(tx, "trace");
    }
    states = new AssetStates(tx);
  }

  public StoredGraph lineage() {
    return dependencies.upstream(selection.asset(), states);
  }

  public StoredGraph impact() {
    return dependencies.downstream(descendants(), states);
  }

  public List<StaleRun> staleRuns() {
    DownstreamPartitions descendants = descendants();
    Map<AssetSlot, StoredStatus> unfit = new HashMap<>();
    return dependencies.downstream(descendants).stream()
        .flatMap(asset -> descendants.of(asset).stream())
        .flatMap(slot -> states.maker(slot).stream())
        .distinct()
        .flatMap(
            runId -> states.staleness().of(runId).map(cause -> stale(runId, cause, unfit)).stream())
        .filter(stale -> tx.caller().scope().covers(stale.run().context().pipelineId()))
        .toList();
  }

  private StaleRun stale(String runId, String cause, Map<AssetSlot, StoredStatus> unfit) {
    StoredRun run = RunRecordReader.get(tx, runId);
    return new StoredStaleRun(
        run,
        cause,
        DefinitionRepository.get(tx, run.definitionDigest()).isIncremental(),
        states.staleness().inputs(runId).stream()
            .filter(states::isUnfit)
            .map(slot -> unfit.computeIfAbsent(slot, states::of))
            .toList());
  }

  private DownstreamPartitions descendants() {
    return new DownstreamPartitions(tx, states.staleness(), selection);
  }
}
