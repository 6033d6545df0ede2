package dev.penstock.runtime.internal.model.asset;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One version of one slot, as the store records it. */
public record StoredVersion(
    AssetSlot slot,
    String version,
    Optional<String> runId,
    Publication publication,
    boolean isCurrent,
    Optional<String> supersedes,
    boolean isFenced,
    String storageRef,
    boolean isDeleted,
    FileTotals totals,
    Optional<Long> recordCount,
    GateVerdict verdict,
    Instant createdAt)
    implements Materialization, SlotScoped {

  @Override
  public long fileCount() {
    return totals.count();
  }

  @Override
  public long sizeBytes() {
    return totals.bytes();
  }

  @Override
  public Map<String, Long> files() {
    return VersionFiles.of(this);
  }

  @Override
  public QualityStatus quality() {
    return verdict.status();
  }

  @Override
  public List<CheckResult> checks() {
    return List.copyOf(verdict.checks());
  }

  @Override
  public Optional<String> contractDigest() {
    return verdict.contractDigest();
  }

  /** The version's name in lineage: its asset's, unless the job wrote it somewhere by itself. */
  public DatasetName dataset(Optional<DatasetName> declared) {
    return declared
        .filter(name -> isFenced)
        .orElseGet(() -> DatasetName.ofLocation(storageRef).without(slot.partitionName()));
  }

  public StoredVersion withPublication(Publication other) {
    return new StoredVersion(
        slot,
        version,
        runId,
        other,
        isCurrent,
        supersedes,
        isFenced,
        storageRef,
        isDeleted,
        totals,
        recordCount,
        verdict,
        createdAt);
  }
}
