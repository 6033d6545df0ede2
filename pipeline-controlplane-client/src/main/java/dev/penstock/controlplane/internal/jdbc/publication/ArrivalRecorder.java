package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.OwnershipRules;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRank;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.scheduling.AssetTriggers;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.asset.DefaultArrival;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Materialization;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Records one delivery of data from outside. */
public final class ArrivalRecorder {

  private final StoreTx tx;
  private final DefaultArrival data;
  private final AssetSlot slot;

  public ArrivalRecorder(StoreTx tx, DefaultArrival data) {
    this.tx = tx;
    this.data = data;
    slot = new AssetSlot(data.asset(), data.arrivedPartition().map(Partition::toString).orElse(""));
  }

  public Materialization record() {
    tx.lock("asset", List.of(data.asset()));
    AssetLayout layout = layout();
    Optional<SlotRepository.SlotRow> held = SlotRepository.find(tx, slot);
    Optional<Materialization> current =
        VersionRepository.current(tx, slot)
            .filter(this::isSame)
            .filter(same -> !held.orElseThrow().invalid());
    if (current.isPresent()) {
      return current.get();
    }
    if (data.label().filter(label -> VersionRepository.exists(tx, slot, label)).isPresent()) {
      throw refused(
          "its version '" + data.label().get() + "' is taken. Give this delivery another");
    }
    GateSubmission.SubmittedVersion version =
        new GateSubmission.SubmittedVersion(
            slot,
            data.label().orElseGet(UniqueIds::next),
            false,
            data.location(),
            FileTotals.NONE,
            data.count(),
            "",
            Optional.empty());
    String what = AssetSlot.range(List.of(slot)) + " at " + data.location();
    AuditTrail.change(tx, "asset.recorded", data.asset(), what);
    long order = AuditTrail.latestId(tx, data.asset());
    StatementBatch writes = tx.batch();
    SlotRepository.publish(
        writes,
        new VersionRepository.VersionDraft(version, Optional.empty(), GateVerdict.UNCHECKED, false),
        held,
        new VersionRank(Optional.empty(), order),
        Optional.empty());
    AssetTriggers.fire(writes, List.of(slot));
    writes.execute();
    AssetOwnership.fix(
        tx,
        AssetRepository.get(tx, layout.asset()),
        layout,
        Optional.of(version),
        Optional.empty());
    return VersionRepository.current(tx, slot).orElseThrow();
  }

  private AssetLayout layout() {
    Optional<Partition> partition = data.arrivedPartition();
    boolean hourly = partition.filter(given -> given.value().endsWith("Z")).isPresent();
    PartitionTimeline assumed =
        new PartitionTimeline(hourly ? Grain.HOUR : Grain.DAY, ZoneOffset.UTC);
    AssetRow asset =
        AssetRepository.find(tx, data.asset())
            .orElseGet(() -> AssetRepository.add(tx, Optional.empty(), layoutOn(assumed)));
    if (asset.producer().isPresent()) {
      throw refused("it is produced by " + asset.producer().get() + ". Run that pipeline instead");
    }
    AssetLayout kept = asset.layout();
    if (!OwnershipRules.partitioning(kept)
        .equals(OwnershipRules.partitioning(layoutOn(kept.timeline())))) {
      throw refused(
          "it is " + OwnershipRules.partitioning(kept) + ". Name its partition in that way");
    }
    if (partition.isPresent() && kept.timeline().interval(partition.get()).isEmpty()) {
      throw refused("that is not the start of one of its " + kept.timeline());
    }
    return kept;
  }

  private AssetLayout layoutOn(PartitionTimeline byDefault) {
    return AssetLayout.unplaced(
        data.asset(),
        data.arrivedPartition().map(Partition::key),
        data.timeline().orElse(byDefault));
  }

  private boolean isSame(Materialization current) {
    return current.storageRef().equals(data.location())
        && current.recordCount().equals(data.count())
        && data.label().orElse(current.version()).equals(current.version());
  }

  private PipelineException refused(String cause) {
    return PipelineException.invalid("Cannot record " + slot + ": " + cause + ".");
  }
}
