package dev.penstock.controlplane.internal.jdbc.publication;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SnapshotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRank;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.CheckpointRepository;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidationCascade;
import dev.penstock.controlplane.internal.jdbc.publication.PendingVersionRepository.PendingVersion;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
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
public final class PendingPublication {
  private final StoreTx tx;
  private final RunRow run;
  private final PipelineSpec definition;

  public PendingPublication(StoreTx tx, RunRow run, PipelineSpec definition) {
    this.definition = definition;
    this.tx = tx;
    this.run = run;
  }

  /**
   * Finds another run whose publication is pending in one of this run's slots, which the caller has
   * locked. In a table that keeps snapshots, any slot counts.
   */
  public Optional<String> obstacle() {
    Set<AssetSlot> slots = Set.copyOf(run.plan().slots());
    return run.plan().layouts().stream()
        .filter(AssetLayout::isInPlace)
        .flatMap(
            layout ->
                PendingVersionRepository.onAsset(tx, layout.asset()).stream()
                    .filter(pending -> layout.keepsSnapshots() || slots.contains(pending.slot())))
        .map(PendingVersion::runId)
        .findFirst();
  }

  public Optional<UnappliedPublication> pending() {
    Map<String, List<PendingVersion>> byAsset =
        PendingVersionRepository.ofRun(tx, run.runId()).stream()
            .collect(groupingBy(version -> version.slot().asset()));
    if (byAsset.isEmpty()) {
      return Optional.empty();
    }
    RunRanking ranking = IncrementalRuns.ranking(tx, definition, run);
    return Optional.of(
        new UnappliedPublication(
            run.runId(),
            run.plan().layouts().stream()
                .filter(layout -> byAsset.containsKey(layout.asset()))
                .map(layout -> change(ranking, layout, requireNonNull(byAsset.get(layout.asset()))))
                .toList()));
  }

  private UnappliedPublication.AssetChange change(
      RunRanking ranking, AssetLayout layout, List<PendingVersion> versions) {
    String storeId = StoreSchema.storeId(tx);
    SortedMap<AssetSlot, Sink.Marker> markers = new TreeMap<>();
    for (PendingVersion each : versions) {
      VersionRank rank = ranking.after(each.slot(), SlotRepository.find(tx, each.slot()));
      markers.put(
          each.slot(), new Sink.Marker(storeId, each.generation(), each.version(), rank.reach()));
    }
    PendingVersion first = versions.get(0);
    return new UnappliedPublication.AssetChange(
        layout,
        markers,
        layout.isIncremental()
            ? Optional.of(
                IncrementalRuns.checkpointAfter(
                    tx, definition, run, layout, first.version(), first.hasRows()))
            : Optional.empty());
  }

  /**
   * Points the slots at the new versions, and saves the checkpoints. The caller has locked the run.
   */
  public void confirm() {
    lockAssets();
    if (run.plan().layouts().stream().noneMatch(AssetLayout::isInPlace)) {
      placeFolders();
      return;
    }
    RunRanking ranking = IncrementalRuns.ranking(tx, definition, run);
    List<String> published = new ArrayList<>();
    for (UnappliedPublication.AssetChange change : pending().orElseThrow().changes()) {
      AssetLayout layout = change.layout();
      if (layout.isIncremental()) {
        InvalidationCascade.passOn(tx, layout.asset(), change.version());
      }
      tx.inBatch(
          writes ->
              change
                  .markers()
                  .forEach((slot, marker) -> point(writes, ranking, layout, slot, marker)));
      if (layout.keepsSnapshots()) {
        SnapshotRepository.add(tx, layout, change.version());
      }
      change.checkpoint().ifPresent(body -> CheckpointRepository.save(tx, layout.asset(), body));
      List<AssetSlot> slots = List.copyOf(change.markers().keySet());
      tx.inBatch(
          writes -> published.add(VersionPlacement.announce(writes, run, layout, slots, true)));
    }
    new RunTransitions(tx, run)
        .endPublishing(Publication.PUBLISHED, Optional.empty(), String.join(", ", published));
  }

  private void point(
      StatementBatch writes,
      RunRanking ranking,
      AssetLayout layout,
      AssetSlot slot,
      Sink.Marker marker) {
    Optional<SlotRepository.SlotRow> held = SlotRepository.find(tx, slot);
    VersionRepository.confirm(
        writes,
        slot,
        marker.version(),
        layout.location(),
        held.map(SlotRepository.SlotRow::version));
    VersionRank rank = ranking.after(slot, held);
    SlotRepository.point(
        writes,
        new SlotRepository.SlotRow(
            slot, marker.generation(), marker.version(), rank, true, false, false),
        run.interval());
  }

  /** Approved folders take their slots only now, so that no run could pin them unverified. */
  private void placeFolders() {
    List<VersionRepository.VersionDraft> held = VersionRepository.held(tx, run.runId());
    Optional<String> objection = GateWaiver.objection(tx, run, held);
    if (objection.isPresent()) {
      abandon(StoredFailure.of(FailureClass.CONFLICT, objection.get()));
      return;
    }
    StatementBatch writes = tx.batch();
    VersionPlacement placement = new VersionPlacement(writes, run, definition);
    placement.take(held);
    writes.execute();
    new RunTransitions(tx, run)
        .endPublishing(placement.conclude(), Optional.empty(), placement.detail());
  }

  /** Voids the publication. The slots and the pipeline's cursor stay as they were. */
  public void abandon(StoredFailure cause) {
    lockAssets();
    PendingVersionRepository.markVoid(tx, run.runId());
    new RunTransitions(tx, run)
        .endPublishing(
            Publication.VOID, Optional.of(cause), cause.failureClass() + ": " + cause.message());
  }

  private void lockAssets() {
    tx.lock("asset", run.plan().layouts().stream().map(AssetLayout::asset).toList());
  }
}
