package dev.penstock.spark.internal.sink.iceberg.merge;

import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;

/** The files that one commit adds to main, and those that it removes. */
public record FileChanges(SnapshotFiles added, SnapshotFiles removed) {
  FileChanges adding(List<DataFile> data) {
    return new FileChanges(
        new SnapshotFiles(
            Stream.concat(added.data().stream(), data.stream()).toList(), added.deletes()),
        removed);
  }

  /**
   * The update that makes these changes. The caller must have checked that they hold for this state
   * of the table.
   */
  public SnapshotUpdate<?> update(Table table) {
    if (!removed.data().isEmpty()) {
      OverwriteFiles overwrite = table.newOverwrite();
      removed.data().forEach(overwrite::deleteFile);
      added.data().forEach(overwrite::addFile);
      return overwrite;
    }
    if (added.deletes().isEmpty()) {
      return added.addedTo(table);
    }
    // Without a starting snapshot, Iceberg takes every earlier deletion vector for a concurrent
    // one.
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    added.data().forEach(delta::addRows);
    added.deletes().forEach(delta::addDeletes);
    removed.deletes().forEach(delta::removeDeletes);
    return delta;
  }
}
