package dev.penstock.spark.internal.sink.iceberg.merge;

import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;

/**
 * Writes the keys that a merge is to delete, or has deleted, for Penstock's own branches and tags.
 * The file never reaches main. It has the form of an equality delete file, so that readers do not
 * take it for rows, and snapshot expiry removes it when its time comes.
 */
public final class DeletedKeysFile {
  public interface KeyRowSource {
    void writeTo(IcebergFileRows.RowVisitor file) throws IOException;
  }

  private DeletedKeysFile() {}

  /** Writes the file, or none if there are no rows. */
  public static List<DeleteFile> write(
      Table table, Schema columns, List<Integer> keys, KeyRowSource rows) throws IOException {
    var file =
        OutputFileFactory.builderFor(table, 0, 0)
            .format(FileFormat.PARQUET)
            .suffix("keys")
            .build()
            .newOutputFile();
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(FileFormat.PARQUET)
            .equalityDeleteRowSchema(columns)
            .equalityFieldIds(keys.stream().mapToInt(Integer::intValue).toArray())
            .build()
            .newEqualityDeleteWriter(
                file, table.spec(), GenericRecord.create(table.spec().partitionType()));
    try (writer) {
      rows.writeTo(writer::write);
    }
    // Parquet makes no file until it has a row.
    return writer.toDeleteFile().recordCount() == 0 ? List.of() : List.of(writer.toDeleteFile());
  }
}
