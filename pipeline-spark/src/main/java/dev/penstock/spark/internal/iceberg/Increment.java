package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.WriteMode;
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
record Increment(
    Contents files, Optional<MergeColumns> merge, List<Integer> unfilled, boolean followsRollback) {
  static final String ROLLED_BACK = "main was rolled back after its rows were staged";

  private static final String SUMMARY = "penstock.increment";

  record Summary(Optional<MergeColumns> merge, List<Integer> unfilled, boolean followsRollback) {}

  static Increment read(Target target, Table table, long sealed) throws IOException {
    Contents files = Contents.of(table, sealed);
    String text = table.snapshot(sealed).summary().get(SUMMARY);
    if (text != null) {
      Summary summary = JsonCodec.read(text, Summary.class);
      return new Increment(files, summary.merge(), summary.unfilled(), summary.followsRollback());
    }
    // Format 1 had no summary, and its one delete file only repeated the keys of the staged rows.
    Contents rows = new Contents(files.data(), List.of());
    if (target.spec().mode() != WriteMode.MERGE) {
      return new Increment(rows, Optional.empty(), List.of(), false);
    }
    MergeColumns merge = MergeColumns.of(target, table.schema());
    return new Increment(
        rows, Optional.of(merge), WipedColumns.unfilled(table, merge, List.of(rows.data())), false);
  }

  Snapshot snapshot(Target target, TableMetadata base) {
    return files.alone(
        target, base, Map.of(SUMMARY, JsonCodec.write(new Summary(merge, unfilled, followsRollback))));
  }

  /** Whether its cursor would pass over rows that the table has lost meanwhile. */
  boolean missesRollback(MarkerBook book) {
    return !followsRollback && !book.undone().isEmpty();
  }
}
