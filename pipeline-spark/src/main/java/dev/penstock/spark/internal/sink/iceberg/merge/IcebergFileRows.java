package dev.penstock.spark.internal.sink.iceberg.merge;

import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.spark.sql.catalyst.InternalRow;

/** Reads the rows of single files, in the table's present schema and with no Spark session. */
public record IcebergFileRows(Table table) {
  public interface RowVisitor {
    void visit(Record row) throws IOException;
  }

  /**
   * Reads staged files or delete files, which hold every column that they are read for. It applies
   * no deletes.
   */
  public void read(List<? extends ContentFile<?>> files, Schema columns, RowVisitor visitor)
      throws IOException {
    for (ContentFile<?> file : files) {
      visit(open(file, columns, Record.class), visitor);
    }
  }

  /**
   * Reads one of main's files. It applies no deletes.
   *
   * @param filter lets the reader skip parts of the file in which no row matches
   */
  void read(FileScanTask task, Schema columns, Expression filter, RowVisitor visitor)
      throws IOException {
    visit(
        open(task, columns, Record.class, GenericDataUtil::internalToGeneric)
            .filter(ResidualEvaluator.of(task.spec(), filter, true).residualFor(task.partition())),
        visitor);
  }

  /** All of a file's rows, deleted or not. Each is valid until the next is read. */
  CloseableIterable<InternalRow> sparkRows(FileScanTask task, Schema columns) {
    return open(task, columns, InternalRow.class, SparkUtil::internalToSpark).build();
  }

  /** All rows of a staged file. Each is valid until the next is read. */
  CloseableIterable<InternalRow> sparkRows(ContentFile<?> file, Schema columns) {
    return open(file, columns, InternalRow.class).build();
  }

  /**
   * Opens one of main's files. A file that was imported may lack its partition's columns, and field
   * ids.
   */
  private <T> ReadBuilder<T, Object> open(
      FileScanTask task, Schema columns, Class<T> form, BiFunction<Type, Object, Object> constant) {
    ReadBuilder<T, Object> reader =
        open(task.file(), columns, form).idToConstant(PartitionUtil.constantsMap(task, constant));
    String names = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return names == null ? reader : reader.withNameMapping(NameMappingParser.fromJson(names));
  }

  private <T> ReadBuilder<T, Object> open(ContentFile<?> file, Schema columns, Class<T> form) {
    return FormatModelRegistry.<T, Object>readBuilder(
            file.format(), form, table.io().newInputFile(file.location(), file.fileSizeInBytes()))
        .project(columns);
  }

  private static void visit(ReadBuilder<Record, Object> reader, RowVisitor visitor)
      throws IOException {
    try (CloseableIterable<Record> rows = reader.build()) {
      for (Record row : rows) {
        visitor.visit(row);
      }
    }
  }
}
