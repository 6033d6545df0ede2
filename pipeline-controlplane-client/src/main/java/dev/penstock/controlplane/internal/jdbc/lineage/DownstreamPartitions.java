package dev.penstock.controlplane.internal.jdbc.lineage;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.lineage.LineageRepository.RunOutput;
import dev.penstock.controlplane.internal.jdbc.status.AssetStates;
import dev.penstock.runtime.internal.model.asset.StoredGraph.StoredEdge;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds the current partitions that were made from any version of a selection, directly or not, or
 * that were made without it and could now have it.
 */
final class DownstreamPartitions {
  /** The input by which a run was reached, and the run that made it, unless it was selected. */
  private record ReachedBy(String asset, Optional<String> runId) {}

  private final StoreTx tx;
  private final AssetStates states;
  private final Map<String, Set<AssetSlot>> currentByAsset = new HashMap<>();
  private final Map<String, List<RunOutput>> outputsByRun = new HashMap<>();
  private final Map<String, Set<ReachedBy>> inputsByRun = new HashMap<>();
  private final Map<String, Map<AssetSlot, List<String>>> skippersByAsset = new HashMap<>();
  private final Deque<String> queue = new ArrayDeque<>();

  DownstreamPartitions(StoreTx tx, AssetStates states, PartitionSelection selection) {
    this.tx = tx;
    this.states = states;
    ReachedBy selected = new ReachedBy(selection.asset(), Optional.empty());
    selection.slots(tx).forEach(slot -> addCurrent(slot, selected));
    LineageRepository.runsThatRead(tx, selection).forEach(runId -> reach(runId, selected));
    while (!queue.isEmpty()) {
      visit(queue.remove());
    }
  }

  /** The affected partitions of one asset, oldest first. */
  List<AssetSlot> of(String asset) {
    return List.copyOf(currentByAsset.getOrDefault(asset, Set.of()));
  }

  /** The edges by which they were made, without those that led only to replaced versions. */
  Set<StoredEdge> edges() {
    Set<String> seen = new HashSet<>(outputsByRun.keySet());
    seen.removeIf(runId -> outputs(runId).stream().noneMatch(RunOutput::isCurrent));
    Set<StoredEdge> edges = new HashSet<>();
    Deque<String> left = new ArrayDeque<>(seen);
    while (!left.isEmpty()) {
      String runId = left.remove();
      Set<ReachedBy> inputs = requireNonNull(inputsByRun.get(runId));
      inputs.stream().flatMap(input -> input.runId().stream()).filter(seen::add).forEach(left::add);
      for (String from : inputs.stream().map(ReachedBy::asset).distinct().toList()) {
        for (RunOutput output : outputs(runId)) {
          edges.add(new StoredEdge(from, output.slot().asset(), output.pipelineId()));
        }
      }
    }
    return edges;
  }

  private List<RunOutput> outputs(String runId) {
    return requireNonNull(outputsByRun.get(runId));
  }

  private void visit(String runId) {
    List<RunOutput> outputs =
        LineageRepository.published(tx, runId).stream()
            .filter(output -> !BackfillIsolation.isIsolated(output.slot().asset()))
            .toList();
    outputsByRun.put(runId, outputs);
    if (outputs.isEmpty()) {
      return;
    }
    outputs.stream()
        .filter(RunOutput::isCurrent)
        .map(RunOutput::slot)
        .forEach(slot -> addCurrent(slot, new ReachedBy(slot.asset(), Optional.of(runId))));
    LineageRepository.runsThatReadOutputOf(tx, runId)
        .forEach(read -> reach(read.getKey(), new ReachedBy(read.getValue(), Optional.of(runId))));
  }

  private void addCurrent(AssetSlot slot, ReachedBy input) {
    currentByAsset.computeIfAbsent(slot.asset(), unused -> new TreeSet<>()).add(slot);
    skippersByAsset
        .computeIfAbsent(slot.asset(), this::skippersOf)
        .getOrDefault(slot, List.of())
        .forEach(runId -> reach(runId, input));
  }

  /** The runs that skipped a partition of the asset, by each slot that has arrived since. */
  private Map<AssetSlot, List<String>> skippersOf(String asset) {
    Map<AssetSlot, List<String>> bySlot = new HashMap<>();
    for (String runId : LineageRepository.runsThatSkipped(tx, asset)) {
      for (AssetSlot slot : states.inputsOf(runId).arrived()) {
        bySlot.computeIfAbsent(slot, unused -> new ArrayList<>()).add(runId);
      }
    }
    return bySlot;
  }

  private void reach(String runId, ReachedBy input) {
    if (!inputsByRun.containsKey(runId)) {
      queue.add(runId);
    }
    inputsByRun.computeIfAbsent(runId, unused -> new HashSet<>()).add(input);
  }
}
