package dev.penstock.controlplane.internal.jdbc.lineage;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.status.StalenessCheck;
import dev.penstock.runtime.internal.model.asset.StoredGraph;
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
 * The current partitions that were made from any version of some others, directly or not, or that
 * went without them and could now have them.
 */
public final class DownstreamPartitions {
  private static final String READERS_OF_SLOTS =
      """
      SELECT DISTINCT run_id FROM pipeline_pin
      WHERE asset = :asset AND partition_name BETWEEN :first AND :last
      """;
  private static final String READERS_OF_RUN =
      """
      SELECT DISTINCT p.run_id, p.asset FROM pipeline_version v
      JOIN pipeline_pin p USING (version, partition_name, asset)
      WHERE v.run_id = :runId
      """;
  private static final String PUBLISHED =
      """
      SELECT v.asset, v.partition_name, v.replaced_at, r.pipeline_id
      FROM pipeline_version v JOIN pipeline_run r USING (run_id)
      WHERE run_id = :runId AND v.publication = 'PUBLISHED'
      """;

  private record Made(AssetSlot slot, boolean current, String pipelineId) {}

  /** How a run was reached: by an input, which another run made unless it was selected. */
  private record Arrow(String asset, Optional<String> maker) {}

  private final StoreTx tx;
  private final StalenessCheck staleness;
  private final String asset;
  private final Map<String, Set<AssetSlot>> current = new HashMap<>();
  private final Map<String, List<Made>> made = new HashMap<>();
  private final Map<String, Set<Arrow>> arrows = new HashMap<>();
  private final Map<String, Map<AssetSlot, List<String>>> skippers = new HashMap<>();
  private final Deque<String> queue = new ArrayDeque<>();

  public DownstreamPartitions(StoreTx tx, StalenessCheck staleness, PartitionSelection selection) {
    this.tx = tx;
    this.staleness = staleness;
    asset = selection.asset();
    Arrow selected = new Arrow(asset, Optional.empty());
    selection.slots(tx).forEach(slot -> addCurrent(slot, selected));
    selection
        .bind(tx.query(READERS_OF_SLOTS))
        .mapTo(String.class)
        .forEach(runId -> reach(runId, selected));
    while (!queue.isEmpty()) {
      visit(queue.remove());
    }
  }

  /** The one that was selected. */
  String asset() {
    return asset;
  }

  /** Oldest first. */
  List<AssetSlot> of(String name) {
    return List.copyOf(current.getOrDefault(name, Set.of()));
  }

  /** The ways by which they were made, without those that led only to replaced versions. */
  Set<StoredGraph.StoredEdge> links() {
    Set<String> seen = new HashSet<>();
    made.forEach(
        (runId, versions) -> {
          if (versions.stream().anyMatch(Made::current)) {
            seen.add(runId);
          }
        });
    Set<StoredGraph.StoredEdge> links = new HashSet<>();
    Deque<String> left = new ArrayDeque<>(seen);
    while (!left.isEmpty()) {
      String runId = left.remove();
      Set<Arrow> inputs = requireNonNull(arrows.get(runId));
      inputs.stream().flatMap(arrow -> arrow.maker().stream()).filter(seen::add).forEach(left::add);
      for (String from : inputs.stream().map(Arrow::asset).distinct().toList()) {
        requireNonNull(made.get(runId))
            .forEach(
                each ->
                    links.add(new StoredGraph.StoredEdge(from, each.slot().asset(), each.pipelineId())));
      }
    }
    return links;
  }

  private void visit(String runId) {
    List<Made> versions =
        tx
            .query(PUBLISHED)
            .bind("runId", runId)
            .map(
                (row, context) ->
                    new Made(
                        SlotRepository.read(row),
                        ResultColumns.number(row, "replaced_at").isEmpty(),
                        row.getString("pipeline_id")))
            .list()
            .stream()
            .filter(each -> !AssetDependencies.isIsolated(each.slot().asset()))
            .toList();
    made.put(runId, versions);
    if (versions.isEmpty()) {
      return;
    }
    versions.stream()
        .filter(Made::current)
        .forEach(
            each -> addCurrent(each.slot(), new Arrow(each.slot().asset(), Optional.of(runId))));
    tx.query(READERS_OF_RUN)
        .bind("runId", runId)
        .map((row, context) -> Map.entry(row.getString("run_id"), row.getString("asset")))
        .forEach(
            reader -> reach(reader.getKey(), new Arrow(reader.getValue(), Optional.of(runId))));
  }

  private void addCurrent(AssetSlot slot, Arrow arrow) {
    current.computeIfAbsent(slot.asset(), unused -> new TreeSet<>()).add(slot);
    skippers
        .computeIfAbsent(slot.asset(), this::skippersOf)
        .getOrDefault(slot, List.of())
        .forEach(runId -> reach(runId, arrow));
  }

  private Map<AssetSlot, List<String>> skippersOf(String input) {
    Map<AssetSlot, List<String>> bySlot = new HashMap<>();
    for (String runId :
        tx.query("SELECT DISTINCT run_id FROM pipeline_gap WHERE asset = :asset")
            .bind("asset", input)
            .mapTo(String.class)
            .list()) {
      staleness
          .arrived(runId)
          .forEach(slot -> bySlot.computeIfAbsent(slot, unused -> new ArrayList<>()).add(runId));
    }
    return bySlot;
  }

  private void reach(String runId, Arrow arrow) {
    if (!arrows.containsKey(runId)) {
      queue.add(runId);
    }
    arrows.computeIfAbsent(runId, unused -> new HashSet<>()).add(arrow);
  }
}
