package dev.penstock.controlplane.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Schema;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.Fault;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A publication between its decision and its end, while an in-place sink takes it in, or while
 * approved folders wait for a process that can verify them.
 */
public final class Publishing {
  private static final String OF_RUN =
      """
      SELECT asset, partition_name, version, coalesce(generation, 0) AS generation, record_count
      FROM pipeline_version
      WHERE run_id = :runId AND publication = 'PUBLISHING'
      """;
  private static final String ON_ASSET =
      """
      SELECT asset, partition_name, run_id FROM pipeline_version
      WHERE asset = :asset AND publication = 'PUBLISHING'
      """;
  private static final String VOID =
      """
      UPDATE pipeline_version
      SET publication = 'VOID', files_state = CASE WHEN versioned THEN 'DEAD' ELSE 'DELETED' END
      WHERE run_id = :runId AND publication = 'PUBLISHING'
      """;

  private record PendingVersion(Slot slot, String version, long generation, boolean hasRows) {}

  private final Tx tx;
  private final RunRow run;
  private final PipelineSpec definition;

  public Publishing(Tx tx, RunRow run, PipelineSpec definition) {
    this.definition = definition;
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

  public Optional<Pending> pending() {
    Map<String, List<PendingVersion>> byAsset =
        tx.query(OF_RUN)
            .bind("runId", run.runId())
            .map(
                row ->
                    new PendingVersion(
                        Slots.read(row),
                        row.getString("version"),
                        row.getLong("generation"),
                        Columns.number(row, "record_count").orElse(1L) > 0))
            .collect(groupingBy(version -> version.slot().asset()));
    if (byAsset.isEmpty()) {
      return Optional.empty();
    }
    RunRanking ranking = RunRanking.of(tx, definition, run);
    return Optional.of(
        new Pending(
            run.runId(),
            run.plan().layouts().stream()
                .filter(layout -> byAsset.containsKey(layout.asset()))
                .map(layout -> change(ranking, layout, requireNonNull(byAsset.get(layout.asset()))))
                .toList()));
  }

  private Pending.Change change(RunRanking ranking, Layout layout, List<PendingVersion> versions) {
    String storeId = Schema.storeId(tx);
    SortedMap<Slot, Sink.Marker> markers = new TreeMap<>();
    for (PendingVersion each : versions) {
      Rank rank = ranking.after(each.slot(), Slots.find(tx, each.slot()));
      markers.put(
          each.slot(), new Sink.Marker(storeId, each.generation(), each.version(), rank.reach()));
    }
    PendingVersion first = versions.get(0);
    return new Pending.Change(
        layout,
        markers,
        layout.isIncremental()
            ? Optional.of(
                Increments.checkpointAfter(
                    tx, definition, run, layout, first.version(), first.hasRows()))
            : Optional.empty());
  }

  /** Moves the pointers and the checkpoints. The caller has locked the run. */
  public void confirm() {
    lockAssets();
    if (run.plan().layouts().stream().noneMatch(Layout::isInPlace)) {
      placeFolders();
      return;
    }
    RunRanking ranking = RunRanking.of(tx, definition, run);
    List<String> published = new ArrayList<>();
    for (Pending.Change change : pending().orElseThrow().changes()) {
      if (change.layout().isIncremental()) {
        InvalidTables.passOn(tx, change.layout().asset(), change.version());
      }
      change
          .markers()
          .forEach(
              (slot, marker) -> {
                Optional<Slots.Pointer> held = Slots.find(tx, slot);
                Versions.confirm(
                    tx,
                    slot,
                    marker.version(),
                    change.layout().location(),
                    held.map(Slots.Pointer::version));
                Slots.point(
                    tx,
                    new Slots.Pointer(
                        slot,
                        marker.generation(),
                        marker.version(),
                        ranking.after(slot, held),
                        true,
                        false,
                        false),
                    run.interval());
              });
      if (change.layout().keepsSnapshots()) {
        Snapshots.add(tx, change.layout(), change.version());
      }
      change.checkpoint().ifPresent(body -> Checkpoints.save(tx, change.layout().asset(), body));
      published.add(announce(tx, run, change.layout(), List.copyOf(change.markers().keySet())));
    }
    new Transitions(tx, run)
        .endPublishing(Publication.PUBLISHED, Optional.empty(), String.join(", ", published));
  }

  /** Approved folders take their slots only now, so that no run could pin them unverified. */
  private void placeFolders() {
    List<Versions.Draft> held = Versions.held(tx, run.runId());
    Optional<String> objection = Waiver.objection(tx, run, held);
    if (objection.isPresent()) {
      abandon(Fault.of(FailureClass.CONFLICT, objection.get()));
      return;
    }
    Placement placement = new Placement(tx, run, definition);
    placement.take(held);
    new Transitions(tx, run)
        .endPublishing(placement.conclude(), Optional.empty(), placement.detail());
  }

  /** Frees the slots, and leaves their pointers and the state as they were. */
  public void abandon(Fault cause) {
    lockAssets();
    tx.update(VOID).bind("runId", run.runId()).execute();
    new Transitions(tx, run)
        .endPublishing(
            Publication.VOID, Optional.of(cause), cause.failureClass() + ": " + cause.message());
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
