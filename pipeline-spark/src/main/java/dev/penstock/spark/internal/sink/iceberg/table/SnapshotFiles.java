package dev.penstock.spark.internal.sink.iceberg.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;

/** The files of a snapshot. Its methods draft new snapshots from them, and commit nothing. */
public record SnapshotFiles(List<DataFile> data, List<DeleteFile> deletes) {
  public static final SnapshotFiles NONE = new SnapshotFiles(List.of(), List.of());

  public static SnapshotFiles of(Table table, long snapshotId) throws IOException {
    Snapshot snapshot = table.snapshot(snapshotId);
    List<DataFile> data = new ArrayList<>();
    for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
      try (var files = ManifestFiles.read(manifest, table.io(), table.specs())) {
        files.forEach(data::add);
      }
    }
    List<DeleteFile> deletes = new ArrayList<>();
    for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
      try (var files = ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        files.forEach(deletes::add);
      }
    }
    return new SnapshotFiles(data, deletes);
  }

  /**
   * Adds the files to main. They share a sequence number, so the deletes do not apply to the added
   * data.
   */
  public SnapshotUpdate<?> addedTo(Table table) {
    if (deletes.isEmpty()) {
      AppendFiles append = table.newAppend();
      data.forEach(append::appendFile);
      return append;
    }
    RowDelta delta = table.newRowDelta();
    data.forEach(delta::addRows);
    deletes.forEach(delta::addDeletes);
    return delta;
  }

  /** Puts the data in the place of main's rows that match. */
  public SnapshotUpdate<?> replacing(Table table, Expression rows) {
    OverwriteFiles overwrite = table.newOverwrite().overwriteByRowFilter(rows);
    data.forEach(overwrite::addFile);
    return overwrite;
  }

  /** A snapshot with these files, and none of main's. */
  public Snapshot alone(IcebergTarget target, TableMetadata base) {
    return alone(target, base, Map.of());
  }

  public Snapshot alone(IcebergTarget target, TableMetadata base, Map<String, String> summary) {
    TableMetadata bare = TableMetadata.buildFrom(base).removeRef(SnapshotRef.MAIN_BRANCH).build();
    SnapshotUpdate<?> update = addedTo(target.at(bare));
    summary.forEach(update::set);
    Snapshot root = update.apply();
    // The snapshot is given a parent, since a REST catalog would not check the sequence number of
    // one that has none.
    return base.currentSnapshot() == null
        ? root
        : SnapshotParser.fromJson(
            "{\"parent-snapshot-id\":"
                + base.currentSnapshot().snapshotId()
                + ","
                + SnapshotParser.toJson(root).strip().substring(1));
  }
}
