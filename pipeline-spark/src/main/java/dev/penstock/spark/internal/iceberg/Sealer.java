package dev.penstock.spark.internal.iceberg;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.asset.AssetSlot;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.sink.SinkException;
import dev.penstock.runtime.internal.spec.WriteMode;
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
final class Sealer {
  private final Target target;
  private final Staging staging;

  Sealer(Target target, String version) {
    this.target = target;
    staging = new Staging(target, version);
  }

  static String version(Target target, Sink.Sealed sealed) {
    return Refs.version(target.layout().location() + ".tag_" + Refs.SEALED, sealed.storageRef());
  }

  static boolean isIntact(Target target, Sink.Sealed sealed) {
    Staging staging = new Staging(target, version(target, sealed));
    TableMetadata state = target.current();
    return state.ref(staging.branch()) == null
        && staging.sealed(state).equals(Optional.of(Long.valueOf(sealed.fingerprint())));
  }

  List<Sink.Sealed> seal(List<AssetSlot> slots) throws IOException {
    TableMetadata state = target.current();
    long head = staging.head(state);
    if (state.snapshots().stream().anyMatch(snapshot -> isHeldBack(snapshot, head))) {
      throw Fitness.unfit("spark.wap.id kept rows off its branch. Unset it");
    }
    Table table = target.at(state);
    Contents staged = Contents.of(table, head);
    BranchHistory history = BranchHistory.of(staging, state);
    List<DeleteFile> deletions = history.deletions(table);
    Set<String> asked = deletions.stream().map(DeleteFile::location).collect(Collectors.toSet());
    if (staged.deletes().stream().anyMatch(file -> !asked.contains(file.location()))) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "rows were deleted or updated on its branch. Only add rows there, and give a merge its deletions with SparkAssets.delete");
    }
    Map<AssetSlot, Long> counts = count(table, staged.data(), slots);
    Optional<Increment> increment =
        target.layout().isIncremental()
            ? Optional.of(increment(table, new Contents(staged.data(), deletions), history))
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
    String name = target.layout().location() + ".tag_" + staging.tag();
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

  private Increment increment(Table table, Contents files, BranchHistory history)
      throws IOException {
    if (target.spec().mode() != WriteMode.MERGE) {
      return new Increment(files, Optional.empty(), List.of(), history.followsRollback());
    }
    MergeColumns merge = history.columns(target, table.schema());
    StagedKeys unused = new StagedKeys(table, files, merge);
    return new Increment(
        files,
        Optional.of(merge),
        WipedColumns.unfilled(
            table, merge, merge.isGuessed() ? history.statements(table) : List.of()),
        history.followsRollback());
  }

  /** A write that builds on the branch, and that Spark has left for somebody to publish. */
  private static boolean isHeldBack(Snapshot snapshot, long head) {
    return Objects.equals(snapshot.parentId(), head)
        && snapshot.summary().containsKey(SnapshotSummary.STAGED_WAP_ID_PROP);
  }

  private Optional<TableMetadata.Builder> tag(
      TableMetadata base, long head, Optional<Increment> increment) throws SinkException {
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
    if (target.layout().partitionKey().isEmpty()) {
      return Map.of(slots.get(0), files.stream().mapToLong(DataFile::recordCount).sum());
    }
    Slices slices = Slices.of(target.layout(), table.schema());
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
            .formatted(target.layout().partitionKey().orElseThrow(), AssetSlot.range(slots)));
  }
}
