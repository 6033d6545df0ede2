package dev.penstock.spark.internal.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.sink.iceberg.BranchHistory;
import dev.penstock.spark.internal.sink.iceberg.PinnedRows;
import dev.penstock.spark.internal.sink.iceberg.StagingBranch;
import dev.penstock.spark.internal.sink.iceberg.merge.DeletedKeysFile;
import dev.penstock.spark.internal.sink.iceberg.merge.MergeColumns;
import dev.penstock.spark.internal.sink.iceberg.merge.Utf8Check;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkValueConverter;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Stages the keys that a merge is to delete. They pass through the driver, into a delete file on
 * the attempt's branch.
 */
public final class BranchDeletions {
  private BranchDeletions() {}

  /** Stages the keys, and returns the table's columns. */
  public static StructType write(OutputServices output, Dataset<Row> keys) {
    String unused = output.stage();
    Optional<SparkSession> spark = Optional.of(keys.sparkSession());
    try {
      // The frame is computed outside the catalog's call, so that its failures are not taken for
      // the catalog's.
      DeletionSchema draft =
          IcebergCatalogs.on(spark, output.layout(), target -> draft(target, keys.schema()));
      List<Row> rows =
          keys.to(SparkSchemaUtil.convert(draft.columns()))
              .selectExpr(
                  draft.columns().columns().stream()
                      .map(BranchDeletions::collected)
                      .toArray(String[]::new))
              .collectAsList();
      if (!rows.isEmpty()) {
        IcebergCatalogs.on(
            spark, output.layout(), target -> commit(target, output.version(), draft, rows));
      }
      return draft.table();
    } catch (IOException e) {
      throw PinnedRows.cannot("delete from", output.layout(), e);
    }
  }

  /** The columns of a deletion. They allow nulls, as those of any frame may. */
  private record DeletionSchema(Schema columns, List<Integer> keys, StructType table) {}

  private static DeletionSchema draft(IcebergTarget target, StructType frame) throws SinkException {
    Schema table = target.current().schema();
    MergeColumns merge = MergeColumns.of(target, table);
    List<Types.NestedField> columns = merge.identifying(table).columns();
    for (Types.NestedField column : columns) {
      if (SparkColumns.find(frame, column.name()).isEmpty()) {
        throw IcebergFailures.unfit(
            "the deletions have no column "
                + column.name()
                + ". Give them the keys, and the version_column if there is one");
      }
    }
    return new DeletionSchema(
        new Schema(columns.stream().map(Types.NestedField::asOptional).toList()),
        merge.keys(),
        SparkSchemaUtil.convert(table));
  }

  private static boolean commit(
      IcebergTarget target, String version, DeletionSchema draft, List<Row> rows)
      throws IOException {
    if (rows.stream().anyMatch(Row::anyNull)) {
      throw new SinkException(
          FailureClass.BAD_DATA,
          "the key or the version of a deletion is null. Give each one both");
    }
    DeleteFile file =
        DeletedKeysFile.write(
                target.at(target.current()),
                draft.columns(),
                draft.keys(),
                out -> {
                  for (Row row : rows) {
                    out.visit(record(draft.columns(), row));
                  }
                })
            .get(0);
    StagingBranch staging = new StagingBranch(target, version);
    return target.commit(
        base -> {
          Table table = target.at(base);
          if (SnapshotFiles.of(table, staging.head(base)).deletes().stream()
              .anyMatch(each -> each.location().equals(file.location()))) {
            return Optional.empty();
          }
          RowDelta delta =
              table
                  .newRowDelta()
                  .addDeletes(file)
                  .toBranch(staging.branch())
                  .set(BranchHistory.DELETIONS, "true");
          return Optional.of(
              TableMetadata.buildFrom(base).setBranchSnapshot(delta.apply(), staging.branch()));
        });
  }

  /**
   * The expression that collects a column. Text is collected as bytes, since Spark would replace
   * those that are not valid UTF-8.
   */
  private static String collected(Types.NestedField column) {
    String name = SparkColumns.quoted(column.name());
    return column.type() instanceof Types.StringType ? "CAST(" + name + " AS BINARY)" : name;
  }

  private static Record record(Schema columns, Row row) throws SinkException {
    Record record = GenericRecord.create(columns);
    for (int i = 0; i < row.size(); i++) {
      Type type = columns.columns().get(i).type();
      Object cell = row.get(i);
      record.set(
          i,
          switch (type.typeId()) {
            case UUID -> UUID.fromString(cell.toString());
            case FIXED -> cell;
            case STRING -> Utf8Check.decode((byte[]) cell, columns.columns().get(i));
            default ->
                GenericDataUtil.internalToGeneric(type, SparkValueConverter.convert(type, cell));
          });
    }
    return record;
  }
}
