package dev.penstock.spark.internal.iceberg;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.RollingDataWriter;

/** Removes rows by writing their files again without them, one file at a time. */
final class CopyOnWrite {
  private CopyOnWrite() {}

  static FileChanges remove(Table table, RowPositions rows) throws IOException {
    List<DataFile> copies = new ArrayList<>();
    List<DataFile> originals = new ArrayList<>();
    for (RowPositions.InFile file : rows.files()) {
      BitSet kept = MainSearch.livePositions(table, file.task());
      file.positions().forEach(position -> kept.clear(Math.toIntExact(position)));
      if (!kept.isEmpty()) {
        copies.addAll(copy(table, file.task(), kept));
      }
      originals.add(file.task().file());
    }
    return new FileChanges(new Contents(copies, List.of()), new Contents(originals, List.of()));
  }

  /** The copy stays in its original's partition, so that only one file is open for writing. */
  private static List<DataFile> copy(Table table, FileScanTask task, BitSet kept)
      throws IOException {
    Schema columns = new RowLineage(table).columns();
    RollingDataWriter<Record> writer =
        new RollingDataWriter<>(
            new GenericFileWriterFactory.Builder(table).dataSchema(columns).build(),
            OutputFileFactory.builderFor(table, 0, 0).build(),
            table.io(),
            MergeFiles.targetFileSize(table),
            task.spec(),
            task.partition());
    AtomicInteger position = new AtomicInteger();
    try (writer) {
      new FileRows(table)
          .read(
              task,
              columns,
              Expressions.alwaysTrue(),
              row -> {
                if (kept.get(position.getAndIncrement())) {
                  writer.write(row);
                }
              });
    }
    return writer.result().dataFiles();
  }
}
