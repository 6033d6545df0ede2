package dev.penstock.controlplane.internal.jdbc.publication;

import static java.util.stream.Collectors.toSet;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.OwnershipRules;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SnapshotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRank;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidationCascade;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Records what a sink shows as the current versions of slots, with no run and no gate. */
public final class AdoptionRecorder {
  private final StoreTx tx;
  private final MarkerTakeover takeover;
  private final AssetLayout layout;

  public AdoptionRecorder(StoreTx tx, MarkerTakeover takeover) {
    this.tx = tx;
    this.takeover = takeover;
    layout = takeover.layout();
  }

  /**
   * Finds where an asset is, by its first publication or else by its latest launch.
   *
   * @throws PipelineException if the store knows of no such place, or the partition cannot be there
   */
  public static AssetLayout place(StoreTx tx, String asset, Optional<Partition> partition) {
    Optional<AssetRow> row = AssetRepository.find(tx, asset);
    if (row.filter(known -> known.producer().isEmpty()).isPresent()) {
      throw refused(
          asset, "it is recorded from outside, and has no markers. Use 'pipeline assets record'");
    }
    AssetLayout layout =
        row.map(AssetRow::layout)
            .filter(known -> !known.sink().isEmpty())
            .orElseThrow(
                () ->
                    refused(
                        asset,
                        "this store does not know where it is. Check the name; or launch its pipeline once, which tells the store, and stops at the marker"));
    if (partition.filter(one -> layout.slot(one.toString()).isEmpty()).isPresent()) {
      throw refused(
          asset,
          "it is %s, and so has no %s"
              .formatted(OwnershipRules.partitioning(layout), partition.get()));
    }
    return layout;
  }

  /**
   * Adopts the markers, except for slots that have been published since their markers were read.
   */
  public List<MarkerTakeover.MarkerUpdate> adopt() {
    String producer =
        AssetRepository.find(tx, layout.asset()).flatMap(AssetRow::producer).orElseThrow();
    List<RunRow> open =
        AdoptionRepository.openRuns(tx, producer, layout.asset()).stream()
            .map(runId -> RunRepository.lock(tx, runId))
            .toList();
    tx.lock(
        "asset",
        Stream.concat(
                Stream.of(layout), open.stream().flatMap(run -> run.plan().layouts().stream()))
            .map(AssetLayout::asset)
            .distinct()
            .toList());
    // This lock comes before any version's row is written, as it does in an invalidation.
    InvalidInputs.excludeInvalidations(tx);
    Optional<String> objection =
        AssetOwnership.objection(
            tx, AssetRepository.get(tx, layout.asset()), producer, layout, true);
    if (objection.isPresent()) {
      throw PipelineException.invalid("Cannot adopt " + layout.asset() + ". " + objection.get());
    }
    Map<String, Long> generations = VersionRepository.generations(tx, layout.asset());
    List<MarkerTakeover.FoundMarker> found =
        takeover.found().stream()
            .filter(
                each ->
                    generations.getOrDefault(each.slot().partitionName(), 0L)
                        == each.lastGeneration())
            .toList();
    if (found.isEmpty()) {
      return List.of();
    }
    open.forEach(run -> settle(run, found));
    AssetRow adopted = AssetRepository.get(tx, layout.asset());
    AssetOwnership.fix(tx, adopted, layout, Optional.empty(), adopted.definitionDigest());
    takeover.snapshot().ifPresent(version -> SnapshotRepository.add(tx, layout, version));
    String storeId = StoreSchema.storeId(tx);
    return found.stream().map(each -> record(each, storeId)).toList();
  }

  /**
   * Ends a run that is unfinished in this store, although the sink shows that it has been
   * overtaken.
   */
  private void settle(RunRow run, List<MarkerTakeover.FoundMarker> found) {
    Set<AssetSlot> slots = Set.copyOf(run.plan().slots());
    Set<String> shown =
        found.stream()
            .filter(each -> slots.contains(each.slot()))
            .map(MarkerTakeover.FoundMarker::version)
            .collect(toSet());
    if (shown.isEmpty()) {
      return;
    }
    boolean isShown =
        RunRecordReader.get(tx, run.runId()).attempts().stream()
            .map(attempt -> ((StoredAttempt) attempt).id())
            .anyMatch(shown::contains);
    boolean increment = RunRepository.definition(tx, run).isIncremental();
    String why = layout.asset() + " had moved on without this store, and was adopted";
    RunTransitions transitions = new RunTransitions(tx, run);
    if (run.publication() == Publication.PUBLISHING) {
      new PendingPublication(tx, run, RunRepository.definition(tx, run))
          .abandon(
              StoredFailure.of(
                  FailureClass.CONFLICT,
                  why + ". Whether this run was applied before that is not known."));
    } else if (run.publication() == Publication.BLOCKED) {
      // Approving it would publish again what readers have, or from a cursor that has moved.
      if (isShown || (increment && IncrementalRuns.movesCursor(tx, run.runId()))) {
        ApprovalRepository.withdraw(tx, run.runId(), why);
        VersionRepository.giveUp(tx, run.runId(), Publication.REJECTED);
        transitions.reject(why);
      }
    } else if (!run.status().isFinal() && increment) {
      // Ranks do not stop an increment from being applied, and a failed one would be retried, so it
      // is cancelled.
      transitions.cancel(why);
    } else if (!run.status().isFinal() && isShown) {
      transitions.fail(StoredFailure.of(FailureClass.CONFLICT, why + ", with this run's output."));
    }
  }

  private MarkerTakeover.MarkerUpdate record(MarkerTakeover.FoundMarker found, String storeId) {
    AssetSlot slot = found.slot();
    long generation = Math.max(found.marker().generation(), found.lastGeneration()) + 1;

    AuditTrail.change(
        tx,
        "asset.adopted",
        slot.asset(),
        "%s, %sversion %s, generation %s of store %s: %s"
            .formatted(
                AssetSlot.range(List.of(slot)),
                found.isVoid() ? "void " : "",
                found.version(),
                found.marker().generation(),
                found.adoptedFrom(),
                takeover.reason()));
    long order = AuditTrail.latestId(tx, slot.asset());
    Optional<SlotRepository.SlotRow> held = SlotRepository.find(tx, slot);
    // With the newest order, it outranks every run that has started and reaches no further.
    VersionRank rank =
        new VersionRank(found.reach(), order)
            .reachingAtLeast(
                held.filter(pointer -> layout.isIncremental() || !pointer.invalid())
                    .flatMap(pointer -> pointer.rank().reach()));
    Sink.Marker next = new Sink.Marker(storeId, generation, found.version(), rank.reach());
    // A void marker that reaches further than the store's version stands for rows that the store
    // never knew.
    boolean isVoid =
        found.isVoid()
            && found
                .marker()
                .reach()
                .filter(
                    reach ->
                        held.flatMap(pointer -> pointer.rank().reach())
                            .filter(known -> known >= reach)
                            .isEmpty())
                .isEmpty();
    Optional<String> replaces =
        held.map(SlotRepository.SlotRow::version)
            .filter(version -> !isVoid && !version.equals(found.version()));
    AdoptionRepository.record(tx, layout, found, generation, replaces, isVoid);
    if (!isVoid) {
      if (layout.isIncremental()) {
        InvalidationCascade.passOn(tx, slot.asset(), found.version());
      }
      StatementBatch writes = tx.batch();
      VersionRepository.replace(writes, slot, replaces);
      SlotRepository.point(
          writes,
          new SlotRepository.SlotRow(
              slot, generation, found.version(), rank, true, !layout.isInPlace(), false),
          Optional.empty());
      writes.execute();
    } else if (held.isPresent()) {
      SlotRepository.raise(tx, slot, rank);
    }
    return new MarkerTakeover.MarkerUpdate(slot, found.marker(), next, found.isVoid());
  }

  private static PipelineException refused(String asset, String cause) {
    return PipelineException.invalid("Cannot adopt " + asset + ": " + cause + ".");
  }
}
