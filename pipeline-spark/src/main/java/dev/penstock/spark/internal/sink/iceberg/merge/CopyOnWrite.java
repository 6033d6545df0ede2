package dev.penstock.spark.internal.sink.iceberg.merge;

import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Removes rows by writing their files again without them, one file at a time. */
final class CopyOnWrite {
  private CopyOnWrite() {}

  static FileChanges remove(Table table, RowPositions rows) throws IOException {
    List<DataFile> copies = new ArrayList<>();
    List<DataFile> originals = new ArrayList<>();
    for (RowPositions.InFile file : rows.files()) {
      BitSet kept = MainRowSearch.livePositions(table, file.task());
      file.positions().forEach(position -> kept.clear(Math.toIntExact(position)));
      if (!kept.isEmpty()) {
        copies.add(copy(table, file.task(), kept));
      }
      originals.add(file.task().file());
    }
    return new FileChanges(
        new SnapshotFiles(copies, List.of()), new SnapshotFiles(originals, List.of()));
  }

  /**
   * The copy stays in its original's partition. It passes through Spark's form of a row, since a
   * Java string would change text that is not valid UTF-8.
   */
  private static DataFile copy(Table table, FileScanTask task, BitSet kept) throws IOException {
    Schema columns = new RowLineage(table).columns();
    DataWriter<InternalRow> writer = writer(table, task, columns);
    try (writer;
        CloseableIterable<InternalRow> rows = new IcebergFileRows(table).sparkRows(task, columns)) {
      int position = 0;
      for (InternalRow row : rows) {
        if (kept.get(position++)) {
          writer.write(row);
        }
      }
    }
    return writer.toDataFile();
  }

  private static DataWriter<InternalRow> writer(Table table, FileScanTask task, Schema columns)
      throws IOException {
    FileFormat format = FileFormat.fromString(MergeFiles.dataFormat(table));
    OutputFileFactory files = OutputFileFactory.builderFor(table, 0, 0).format(format).build();
    return FormatModelRegistry.<InternalRow, StructType>dataWriteBuilder(
            format,
            InternalRow.class,
            task.spec().isUnpartitioned()
                ? files.newOutputFile()
                : files.newOutputFile(task.spec(), task.partition()))
        .schema(columns)
        .engineSchema(SparkSchemaUtil.convert(columns))
        .spec(task.spec())
        .partition(task.partition())
        .setAll(table.properties())
        .metricsConfig(MetricsConfig.forTable(table))
        .build();
  }
}
