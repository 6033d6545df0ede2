package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.SinkJson;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** The commits that a job has made on its branch, whose summaries say what each one staged. */
public record BranchHistory(Snapshot root, List<Snapshot> writes) {
  /** Marks the empty snapshot that a branch starts from, and says if main was rolled back then. */
  static final String ROOT = "penstock.follows-rollback";

  /** Holds the names of a frame's columns, as a JSON list. */
  public static final String COLUMNS = "penstock.columns";

  /** Marks a commit that adds a file of keys to delete. */
  public static final String DELETIONS = "penstock.deletions";

  static BranchHistory of(StagingBranch staging, TableMetadata state) throws SinkException {
    List<Snapshot> writes = new ArrayList<>();
    for (Snapshot snapshot : SnapshotUtil.ancestorsOf(staging.head(state), state::snapshot)) {
      if (snapshot.summary() != null && snapshot.summary().containsKey(ROOT)) {
        return new BranchHistory(snapshot, writes);
      }
      writes.add(snapshot);
    }
    throw staging.dropped();
  }

  boolean followsRollback() {
    return Boolean.parseBoolean(root.summary().get(ROOT));
  }

  /**
   * The files of keys to delete. Each is taken from its own commit, since a later commit may drop
   * deletes that match no row.
   */
  List<DeleteFile> deletions(Table table) throws IOException {
    Map<String, DeleteFile> files = new LinkedHashMap<>();
    for (Snapshot write : writes) {
      if (write.summary().containsKey(DELETIONS)) {
        SnapshotFiles.of(table, write.snapshotId()).deletes().stream()
            .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
            .forEach(file -> files.put(file.location(), file));
      }
    }
    return List.copyOf(files.values());
  }

  /** The data files that each commit added. */
  List<List<DataFile>> statements(Table table) throws IOException {
    List<List<DataFile>> statements = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int i = writes.size() - 1; i >= 0; i--) {
      List<DataFile> added =
          new ArrayList<>(SnapshotFiles.of(table, writes.get(i).snapshotId()).data());
      added.removeIf(file -> seen.contains(file.location()));
      added.forEach(file -> seen.add(file.location()));
      statements.add(added);
    }
    return statements;
  }

  /** The definition's columns, or else those of the frames that were written. */
  MergeColumns columns(IcebergTarget target, Schema table) throws SinkException {
    MergeColumns declared = MergeColumns.of(target, table);
    List<Optional<String>> written =
        writes.stream()
            .map(Snapshot::summary)
            .filter(summary -> summary.containsKey(SnapshotSummary.ADDED_RECORDS_PROP))
            .map(summary -> Optional.ofNullable(summary.get(COLUMNS)))
            .distinct()
            .toList();
    Optional<String> names = written.stream().flatMap(Optional::stream).findFirst();
    if (!declared.isGuessed() || names.isEmpty()) {
      return declared;
    }
    MergeColumns framed =
        declared.staging(
            table,
            List.of(
                SinkJson.read(names.get(), String[].class)
                    .orElseThrow(
                        () ->
                            IcebergFailures.unfit(
                                "the property "
                                    + COLUMNS
                                    + " of a commit on its branch is no list of names. Remove it"))));
    if (written.size() == 1) {
      return framed;
    }
    if (framed.staged().size() < declared.staged().size()) {
      throw IcebergFailures.unfit(
          "some rows were staged with only some of its columns, and others by SQL, so it is unknown which are to change. List them under 'columns' in the definition");
    }
    return declared;
  }
}
