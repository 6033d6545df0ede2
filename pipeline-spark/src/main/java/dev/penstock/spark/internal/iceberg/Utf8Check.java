package dev.penstock.spark.internal.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.sink.SinkException;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Refuses text that is not valid UTF-8, which Iceberg forbids but Spark writes. Iceberg's records
 * have a replacement character for such bytes, so a merge would change the text, or take two keys
 * for one. That character is also valid text, so the cells that have it are read again as bytes.
 */
final class Utf8Check {
  private static final char REPLACEMENT = 0xFFFD;

  private record ColumnInFile(FileScanTask file, Types.NestedField column) {}

  private final FileRows files;
  private final Map<ColumnInFile, BitSet> suspects = new HashMap<>();

  Utf8Check(Table table) {
    files = new FileRows(table);
  }

  /** Reads staged rows, and fails with BAD_DATA before the visitor would get changed text. */
  static void read(
      Table table, List<? extends ContentFile<?>> staged, Schema columns, FileRows.Visitor visitor)
      throws IOException {
    FileRows files = new FileRows(table);
    for (ContentFile<?> file : staged) {
      BitSet checked = new BitSet();
      files.read(
          List.of(file),
          columns,
          row -> {
            for (int i = 0; i < row.size(); i++) {
              if (!checked.get(i) && isSuspect(row.get(i))) {
                checked.set(i);
                Schema column = new Schema(columns.columns().get(i));
                require(files.sparkRows(file, column), column, position -> true, "a staged row");
              }
            }
            visitor.visit(row);
          });
    }
  }

  /** Notes a cell of main that the merge depends on, by its position in the row. */
  void add(StoredRow stored, int index) {
    if (isSuspect(stored.row().get(index))) {
      suspects
          .computeIfAbsent(
              new ColumnInFile(stored.file(), stored.row().struct().fields().get(index)),
              unused -> new BitSet())
          .set(Math.toIntExact(stored.position()));
    }
  }

  /** Fails with BAD_DATA unless all the cells that were added are valid. */
  void require() throws IOException {
    for (var each : suspects.entrySet()) {
      Schema column = new Schema(each.getKey().column());
      require(
          files.sparkRows(each.getKey().file(), column),
          column,
          each.getValue()::get,
          "a row of the table that the merge would change");
    }
  }

  /** Whether a value of a record has a replacement character at any depth. */
  static boolean isSuspect(@Nullable Object value) {
    if (value instanceof String text) {
      return text.indexOf(REPLACEMENT) >= 0;
    }
    if (value instanceof Record row) {
      return IntStream.range(0, row.size()).anyMatch(i -> isSuspect(row.get(i)));
    }
    if (value instanceof Map<?, ?> map) {
      return isSuspect(map.keySet()) || isSuspect(map.values());
    }
    return value instanceof Collection<?> items && items.stream().anyMatch(Utf8Check::isSuspect);
  }

  private static void require(
      CloseableIterable<InternalRow> rows, Schema column, IntPredicate positions, String place)
      throws IOException {
    DataType type = SparkSchemaUtil.convert(column);
    try (rows) {
      int position = 0;
      for (InternalRow row : rows) {
        if (positions.test(position++) && !isValid(row, type)) {
          throw new SinkException(
              FailureClass.BAD_DATA,
              "the column %s of %s has text that is not valid UTF-8, which a merge cannot keep. Decode it from its real encoding, as with decode(binary(text), 'ISO-8859-1'), and launch it again"
                  .formatted(column.columns().get(0).name(), place));
        }
      }
    }
  }

  private static boolean isValid(@Nullable Object value, DataType type) {
    if (value instanceof UTF8String text) {
      return Arrays.equals(text.getBytes(), text.toString().getBytes(UTF_8));
    }
    if (value instanceof InternalRow row && type instanceof StructType struct) {
      return IntStream.range(0, row.numFields())
          .filter(i -> !row.isNullAt(i))
          .allMatch(
              i -> isValid(row.get(i, struct.apply(i).dataType()), struct.apply(i).dataType()));
    }
    if (value instanceof MapData map && type instanceof MapType entries) {
      return allValid(map.keyArray(), entries.keyType())
          && allValid(map.valueArray(), entries.valueType());
    }
    return !(value instanceof ArrayData items && type instanceof ArrayType list)
        || allValid(items, list.elementType());
  }

  private static boolean allValid(ArrayData items, DataType type) {
    return IntStream.range(0, items.numElements())
        .allMatch(i -> items.isNullAt(i) || isValid(items.get(i, type), type));
  }
}
