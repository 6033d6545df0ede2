package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.sink.SinkException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Writes a merge's keys as an equality delete file. It removes whichever older rows have those keys
 * when it lands, so applying it reads no data, and is right after any other writer's commit.
 */
record MergeKeys(Target target) {
  /** The key columns. */
  static Schema of(Schema table, List<String> keys) throws SinkException {
    List<String> names = new ArrayList<>();
    for (String key : keys) {
      Types.NestedField column = Fitness.column(table, key);
      Type type = column.type();
      if (!type.isPrimitiveType()
          || type instanceof Types.FloatType
          || type instanceof Types.DoubleType) {
        throw Fitness.unfit(
            "its key "
                + key
                + " is nested or floating-point, which Iceberg cannot match. Use other keys");
      }
      names.add(column.name());
    }
    return table.select(names);
  }

  DeleteFile write(long staged) throws IOException {
    // Deletes with no partition reach every partition, as they must when a row moves to another.
    target.commit(
        base ->
            everywhere(base).isPresent()
                ? Optional.empty()
                : Optional.of(
                    TableMetadata.buildFrom(base).addPartitionSpec(PartitionSpec.unpartitioned())));
    TableMetadata state = target.operations().refresh();
    Table table = target.at(state);
    Schema keys = of(table.schema(), target.spec().keys());
    PartitionSpec spec = everywhere(state).orElseThrow();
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
            .equalityDeleteRowSchema(keys)
            .equalityFieldIds(
                keys.columns().stream().mapToInt(Types.NestedField::fieldId).toArray())
            .build()
            .newEqualityDeleteWriter(file, spec, null);
    try (writer;
        CloseableIterable<Record> rows =
            IcebergGenerics.read(table).useSnapshot(staged).project(keys).build()) {
      copy(rows, keys, writer);
    } catch (SinkException e) {
      table.io().deleteFile(file.encryptingOutputFile());
      throw e;
    }
    return writer.toDeleteFile();
  }

  private void copy(Iterable<Record> rows, Schema keys, EqualityDeleteWriter<Record> writer)
      throws SinkException {
    Set<List<Object>> seen = new HashSet<>();
    for (Record row : rows) {
      Object[] key = new Object[keys.columns().size()];
      for (int i = 0; i < key.length; i++) {
        Object cell = row.get(i);
        if (cell == null) {
          throw badKey("null");
        }
        key[i] = cell instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : cell;
      }
      if (!seen.add(List.of(key))) {
        throw badKey("repeated");
      }
      writer.write(row);
    }
  }

  private SinkException badKey(String how) {
    return new SinkException(
        FailureClass.BAD_DATA,
        "a staged key (%s) is %s. Stage one row for each key"
            .formatted(String.join(", ", target.spec().keys()), how));
  }

  private static Optional<PartitionSpec> everywhere(TableMetadata state) {
    return state.specs().stream().filter(spec -> spec.fields().isEmpty()).findFirst();
  }
}
