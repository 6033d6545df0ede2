package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import dev.penstock.spark.internal.sink.SinkJson;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.merge.WipedColumns;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * What a sealed append or merge holds. All of it is in its snapshot, for whichever process applies
 * it.
 *
 * @param files the staged rows, and for a merge the keys that it deletes
 * @param merge empty for an append
 * @param unfilled see {@link WipedColumns#unfilled}
 * @param followsRollback whether main had already been rolled back when it was staged
 */
record SealedIncrement(
    SnapshotFiles files,
    Optional<MergeColumns> merge,
    List<Integer> unfilled,
    boolean followsRollback) {
  static final String ROLLED_BACK = "main was rolled back after its rows were staged";

  private static final String SUMMARY = "penstock.increment";

  record IncrementSummary(
      Optional<MergeColumns> merge, List<Integer> unfilled, boolean followsRollback) {}

  static SealedIncrement read(IcebergTarget target, Table table, long sealed) throws IOException {
    SnapshotFiles files = SnapshotFiles.of(table, sealed);
    String text = table.snapshot(sealed).summary().get(SUMMARY);
    if (text != null) {
      IncrementSummary summary =
          SinkJson.read(text, IncrementSummary.class)
              .orElseThrow(
                  () ->
                      new SinkException(
                          FailureClass.TRANSIENT,
                          "the summary of its sealed snapshot is damaged, or a newer Penstock wrote it"));
      return new SealedIncrement(
          files, summary.merge(), summary.unfilled(), summary.followsRollback());
    }
    // Format 1 had no summary, and its one delete file only repeated the keys of the staged rows.
    SnapshotFiles rows = new SnapshotFiles(files.data(), List.of());
    if (target.destination().mode() != WriteMode.MERGE) {
      return new SealedIncrement(rows, Optional.empty(), List.of(), false);
    }
    MergeColumns merge = MergeColumns.of(target, table.schema());
    return new SealedIncrement(
        rows, Optional.of(merge), WipedColumns.unfilled(table, merge, List.of(rows.data())), false);
  }

  Snapshot snapshot(IcebergTarget target, TableMetadata base) {
    return files.alone(
        target,
        base,
        Map.of(SUMMARY, SinkJson.write(new IncrementSummary(merge, unfilled, followsRollback))));
  }

  /** Whether its cursor would pass over rows that the table has lost meanwhile. */
  boolean missesRollback(MarkerProperties markerProperties) {
    return !followsRollback && !markerProperties.undone().isEmpty();
  }
}
