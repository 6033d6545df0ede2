package dev.penstock.controlplane.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Schema;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.sink.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A publication between its decision and its end, while an in-place sink takes it in. */
final class Publishing {
  private static final String OF_RUN =
      """
      SELECT asset, partition_name, version, generation FROM pipeline_version
      WHERE run_id = :runId AND publication = 'PUBLISHING'
      """;
  private static final String ON_ASSET =
      """
      SELECT asset, partition_name, run_id FROM pipeline_version
      WHERE asset = :asset AND publication = 'PUBLISHING'
      """;
  private static final String VOID =
      """
      UPDATE pipeline_version SET publication = 'VOID', files_state = 'DELETED'
      WHERE run_id = :runId AND publication = 'PUBLISHING'
      """;

  private final Tx tx;
  private final RunRow run;

  Publishing(Tx tx, RunRow run) {
    this.tx = tx;
    this.run = run;
  }

  /**
   * Another run whose publication is pending in one of this run's slots, which are locked; or in
   * any slot of a table with {@link Snapshots}.
   */
  Optional<String> obstacle() {
    Set<Slot> slots = Set.copyOf(run.plan().slots());
    return run.plan().layouts().stream()
        .filter(Layout::isInPlace)
        .flatMap(
            layout ->
                tx
                    .query(ON_ASSET)
                    .bind("asset", layout.asset())
                    .map(row -> Map.entry(Slots.read(row), row.getString("run_id")))
                    .list()
                    .stream()
                    .filter(pending -> layout.keepsSnapshots() || slots.contains(pending.getKey())))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  Optional<Pending> pending() {
    String storeId = Schema.storeId(tx);
    Map<String, SortedMap<Slot, Sink.Marker>> byAsset = new HashMap<>();
    tx.query(OF_RUN)
        .bind("runId", run.runId())
        .map(
            row ->
                Map.entry(
                    Slots.read(row),
                    new Sink.Marker(
                        storeId,
                        row.getLong("generation"),
                        row.getString("version"),
                        Optional.empty())))
        .forEach(
            slot ->
                byAsset
                    .computeIfAbsent(slot.getKey().asset(), asset -> new TreeMap<>())
                    .put(slot.getKey(), slot.getValue()));
    List<Pending.Change> changes =
        run.plan().layouts().stream()
            .filter(layout -> byAsset.containsKey(layout.asset()))
            .map(
                layout ->
                    new Pending.Change(
                        layout, requireNonNull(byAsset.get(layout.asset())), Optional.empty()))
            .toList();
    return changes.isEmpty() ? Optional.empty() : Optional.of(new Pending(run.runId(), changes));
  }

  /** Moves the pointers and the state. The caller has locked the run. */
  void confirm() {
    lockAssets();
    List<String> published = new ArrayList<>();
    for (Pending.Change change : pending().orElseThrow().changes()) {
      change
          .markers()
          .forEach((slot, marker) -> Slots.confirm(tx, slot, marker, change.layout(), run.rank()));
      if (change.layout().keepsSnapshots()) {
        Snapshots.add(tx, change.layout(), change.version());
      }
      published.add(announce(tx, run, change.layout(), List.copyOf(change.markers().keySet())));
    }
    Increments.advance(tx, run.runId());
    new Transitions(tx, run).endPublishing(Optional.empty(), String.join(", ", published));
  }

  /** Frees the slots, and leaves their pointers and the state as they were. */
  void abandon(Fault cause) {
    lockAssets();
    tx.update(VOID).bind("runId", run.runId()).execute();
    new Transitions(tx, run)
        .endPublishing(Optional.of(cause), cause.failureClass() + ": " + cause.message());
  }

  /** Writes an asset's audit entry, and names what was published for the run's. */
  static String announce(Tx tx, RunRow run, Layout layout, List<Slot> slots) {
    String what = Slot.range(slots);
    Journal.change(tx, "asset.published", layout.asset(), what + ", by run " + run.runId());
    if (!run.standing().quiet()) {
      Triggers.fire(tx, slots);
    }
    return layout.partitionKey().isEmpty() ? layout.asset() : layout.asset() + " " + what;
  }

  private void lockAssets() {
    tx.lock("asset", run.plan().layouts().stream().map(Layout::asset).toList());
  }
}
