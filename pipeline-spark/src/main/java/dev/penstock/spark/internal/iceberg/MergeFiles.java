package dev.penstock.spark.internal.iceberg;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.TypeUtil;

/**
 * The files that put a merge on main: its rows, and an equality delete file of the keys that they
 * replace. No file of main is rewritten.
 */
record MergeFiles(Contents contents, StagedKeys staged) {
  static MergeFiles write(Target target, TableMetadata state, Contents files, MergeColumns merge)
      throws IOException {
    Table table = target.at(state);
    if (merge.replacesRows(table.schema())) {
      StagedKeys staged = new StagedKeys(table, files, merge);
      return new MergeFiles(
          new Contents(files.data(), keyFile(table, merge, staged, staged.changes().keySet())),
          staged);
    }
    MergePlan plan = new MergePlan(target, state, files, merge);
    FanoutDataWriter<Record> writer =
        new FanoutDataWriter<>(
            new GenericFileWriterFactory.Builder(table).build(),
            OutputFileFactory.builderFor(table, 0, 0).build(),
            table.io(),
            state.propertyAsLong(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT));
    PartitionKey partition = new PartitionKey(table.spec(), table.schema());
    InternalRecordWrapper stored = new InternalRecordWrapper(table.schema().asStruct());
    Set<List<Object>> replaced;
    try (writer) {
      replaced =
          plan.walk(
              (before, after) -> {
                if (after != null) {
                  partition.partition(stored.wrap(after));
                  writer.write(after, table.spec(), partition);
                }
              });
    }
    return new MergeFiles(
        new Contents(writer.result().dataFiles(), keyFile(table, merge, plan.staged(), replaced)),
        plan.staged());
  }

  private static List<DeleteFile> keyFile(
      Table table, MergeColumns merge, StagedKeys staged, Set<List<Object>> keys)
      throws IOException {
    Schema columns = TypeUtil.select(table.schema(), Set.copyOf(merge.keys()));
    return keys.isEmpty()
        ? List.of()
        : KeyFile.write(
            table,
            columns,
            merge.keys(),
            out -> {
              for (List<Object> key : keys) {
                out.visit(staged.row(key, columns));
              }
            });
  }
}
