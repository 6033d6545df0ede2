package dev.penstock.spark.internal.sink.iceberg.merge;

import static java.util.Objects.requireNonNull;

import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteGranularity;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.DeleteWriteResult;
import org.apache.iceberg.io.FanoutPositionOnlyDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.io.PartitioningDVWriter;
import org.apache.iceberg.io.PartitioningWriter;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Removes rows by recording their positions: in a position delete file for each data file, or from
 * format version 3 in a deletion vector. Either takes in the data file's earlier one.
 */
final class MergeOnRead {
  private final Table table;
  private final boolean usesVectors;
  private final Map<String, FileScanTask> tasks = new HashMap<>();

  private MergeOnRead(Table table, RowPositions rows) {
    this.table = table;
    usesVectors = TableUtil.formatVersion(table) >= 3;
    rows.files().forEach(file -> tasks.put(file.task().file().location(), file.task()));
  }

  static FileChanges remove(Table table, RowPositions rows) throws IOException {
    var writer = new MergeOnRead(table, rows).writer();
    PositionDelete<Record> delete = PositionDelete.create();
    try (writer) {
      for (RowPositions.InFile file : rows.files()) {
        FileScanTask task = file.task();
        for (long position : file.positions()) {
          writer.write(delete.set(task.file().location(), position), task.spec(), task.partition());
        }
      }
    }
    DeleteWriteResult result = writer.result();
    return new FileChanges(
        new SnapshotFiles(List.of(), result.deleteFiles()),
        new SnapshotFiles(List.of(), result.rewrittenDeleteFiles()));
  }

  private PartitioningWriter<PositionDelete<Record>, DeleteWriteResult> writer() {
    OutputFileFactory.Builder files = OutputFileFactory.builderFor(table, 0, 0).suffix("deletes");
    if (usesVectors) {
      return new PartitioningDVWriter<>(files.format(FileFormat.PUFFIN).build(), this::earlier);
    }
    FileFormat format =
        FileFormat.fromString(
            table
                .properties()
                .getOrDefault(
                    TableProperties.DELETE_DEFAULT_FILE_FORMAT, MergeFiles.dataFormat(table)));
    return new FanoutPositionOnlyDeleteWriter<>(
        new GenericFileWriterFactory.Builder(table).deleteFileFormat(format).build(),
        files.format(format).build(),
        table.io(),
        TableProperties.DELETE_TARGET_FILE_SIZE_BYTES_DEFAULT,
        DeleteGranularity.FILE,
        this::earlier);
  }

  /**
   * The deletes that a data file already has. A deletion vector hides all position delete files
   * from readers, so it must repeat their positions.
   */
  private @Nullable PositionDeleteIndex earlier(CharSequence location) {
    List<DeleteFile> files =
        requireNonNull(tasks.get(location.toString())).deletes().stream()
            .filter(file -> file.content() == FileContent.POSITION_DELETES)
            .filter(file -> usesVectors || ContentFileUtil.isFileScoped(file))
            .toList();
    return files.isEmpty()
        ? null
        : new BaseDeleteLoader(table.io()::newInputFile).loadPositionDeletes(files, location);
  }
}
