package dev.penstock.spark.internal.sink.iceberg;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.merge.StagedKeys;
import dev.penstock.spark.internal.sink.iceberg.merge.WipedColumns;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.PartitionSlices;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/** Turns an attempt's branch into a tag that holds all that its publication will need. */
final class BranchSealer {
  private final IcebergTarget target;
  private final StagingBranch staging;

  BranchSealer(IcebergTarget target, String version) {
    this.target = target;
    staging = new StagingBranch(target, version);
  }

  static String version(IcebergTarget target, Sink.Sealed sealed) {
    return SinkRefs.version(
        target.destination().location() + ".tag_" + SinkRefs.SEALED, sealed.storageRef());
  }

  static boolean isIntact(IcebergTarget target, Sink.Sealed sealed) {
    StagingBranch staging = new StagingBranch(target, version(target, sealed));
    TableMetadata state = target.current();
    return state.ref(staging.branch()) == null
        && staging.sealed(state).equals(Optional.of(Long.valueOf(sealed.fingerprint())));
  }

  List<Sink.Sealed> seal(List<AssetSlot> slots) throws IOException {
    TableMetadata state = target.current();
    long head = staging.head(state);
    if (state.snapshots().stream().anyMatch(snapshot -> isHeldBack(snapshot, head))) {
      throw IcebergFailures.unfit("spark.wap.id kept rows off its branch. Unset it");
    }
    Table table = target.at(state);
    SnapshotFiles staged = SnapshotFiles.of(table, head);
    BranchHistory history = BranchHistory.of(staging, state);
    List<DeleteFile> deletions = history.deletions(table);
    Set<String> asked = deletions.stream().map(DeleteFile::location).collect(Collectors.toSet());
    if (staged.deletes().stream().anyMatch(file -> !asked.contains(file.location()))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "rows were deleted or updated on its branch. Only add rows there, and give a merge its deletions with SparkAssets.delete");
    }
    Map<AssetSlot, Long> counts = count(table, staged.data(), slots);
    Optional<SealedIncrement> increment =
        target.destination().isIncremental()
            ? Optional.of(increment(table, new SnapshotFiles(staged.data(), deletions), history))
            : Optional.empty();
    target.commit(base -> tag(base, head, increment));
    long sealed =
        staging
            .sealed(target.operations().refresh())
            .orElseThrow(
                () ->
                    new SinkException(
                        FailureClass.TRANSIENT,
                        "its tag " + staging.tag() + " was dropped during the run"));
    String name = target.destination().location() + ".tag_" + staging.tag();
    return slots.stream()
        .map(
            slot ->
                new Sink.Sealed(
                    slot,
                    name,
                    new TreeMap<>(),
                    Optional.of(counts.getOrDefault(slot, 0L)),
                    Long.toString(sealed)))
        .toList();
  }

  private SealedIncrement increment(Table table, SnapshotFiles files, BranchHistory history)
      throws IOException {
    if (target.destination().mode() != WriteMode.MERGE) {
      return new SealedIncrement(files, Optional.empty(), List.of(), history.followsRollback());
    }
    MergeColumns merge = history.columns(target, table.schema());
    StagedKeys unused = new StagedKeys(table, files, merge);
    return new SealedIncrement(
        files,
        Optional.of(merge),
        WipedColumns.unfilled(
            table, merge, merge.isGuessed() ? history.statements(table) : List.of()),
        history.followsRollback());
  }

  /**
   * Whether the snapshot is a write to the branch that Spark has held back for someone to publish.
   */
  private static boolean isHeldBack(Snapshot snapshot, long head) {
    return Objects.equals(snapshot.parentId(), head)
        && snapshot.summary().containsKey(SnapshotSummary.STAGED_WAP_ID_PROP);
  }

  private Optional<TableMetadata.Builder> tag(
      TableMetadata base, long head, Optional<SealedIncrement> increment) throws SinkException {
    if (staging.wasSealed(base)) {
      return Optional.empty();
    }
    if (staging.head(base) != head) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "its branch was written to after the job returned");
    }
    TableMetadata.Builder next = TableMetadata.buildFrom(base);
    if (increment.isEmpty()) {
      return Optional.of(staging.seal(next, head));
    }
    Snapshot described = increment.get().snapshot(target, base);
    return Optional.of(staging.seal(next.addSnapshot(described), described.snapshotId()));
  }

  private Map<AssetSlot, Long> count(Table table, List<DataFile> files, List<AssetSlot> slots)
      throws SinkException {
    if (target.destination().partitionKey().isEmpty()) {
      return Map.of(slots.get(0), files.stream().mapToLong(DataFile::recordCount).sum());
    }
    PartitionSlices slices = PartitionSlices.of(target.destination(), table.schema());
    slices.requireApart(table.spec(), slots);
    Map<AssetSlot, Long> counts = new HashMap<>();
    for (DataFile file : files) {
      AssetSlot slot =
          slices
              .holder(requireNonNull(table.specs().get(file.specId())), file, slots)
              .orElseThrow(() -> stray(slots));
      counts.merge(slot, file.recordCount(), Long::sum);
    }
    return counts;
  }

  private SinkException stray(List<AssetSlot> slots) {
    return new SinkException(
        FailureClass.BAD_DATA,
        "some rows have a %s that is null, or not within %s. Filter them out or, for late data, set partitions: {last: N}"
            .formatted(target.destination().partitionKey().orElseThrow(), AssetSlot.range(slots)));
  }
}
