package dev.penstock.spark.internal.iceberg;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;

/**
 * Writes keys as an equality delete file. It has no partition, and so reaches every partition, as
 * it must when a row moves to another.
 */
final class KeyFile {
  interface Rows {
    void writeTo(FileRows.Visitor file) throws IOException;
  }

  private KeyFile() {}

  /** Gives the table a spec for such files, and returns its state then. The default spec stays. */
  static TableMetadata prepare(Target target) throws IOException {
    target.commit(
        base ->
            everywhere(base.specs()).isPresent()
                ? Optional.empty()
                : Optional.of(
                    TableMetadata.buildFrom(base).addPartitionSpec(PartitionSpec.unpartitioned())));
    return target.operations().refresh();
  }

  /** Gives no file if there are no rows. */
  static List<DeleteFile> write(Table table, Schema columns, List<Integer> keys, Rows rows)
      throws IOException {
    PartitionSpec spec =
        everywhere(table.specs().values())
            .orElseThrow(
                () ->
                    Fitness.unfit(
                        "the partition spec that its deletes need was removed. Launch it again"));
    var file =
        OutputFileFactory.builderFor(table, 0, 0)
            .defaultSpec(spec)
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
            .newEqualityDeleteWriter(file, spec, null);
    try (writer) {
      rows.writeTo(writer::write);
    }
    // Parquet makes no file until it has a row.
    return writer.toDeleteFile().recordCount() == 0 ? List.of() : List.of(writer.toDeleteFile());
  }

  private static Optional<PartitionSpec> everywhere(Collection<PartitionSpec> specs) {
    return specs.stream().filter(spec -> spec.fields().isEmpty()).findFirst();
  }
}
