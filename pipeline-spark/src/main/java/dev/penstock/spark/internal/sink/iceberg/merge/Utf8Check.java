package dev.penstock.spark.internal.sink.iceberg.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
public final class Utf8Check {
  private static final char REPLACEMENT = 0xFFFD;

  private record ColumnInFile(FileScanTask file, Types.NestedField column) {}

  /** For each column of a file, the positions of the rows whose text there is not valid. */
  private final Map<ColumnInFile, BitSet> invalid = new HashMap<>();

  /** Looks at some rows of main, in the columns that have these indexes. */
  Utf8Check(Table table, Collection<StoredRow> rows, List<Integer> indexes) throws IOException {
    for (StoredRow row : rows) {
      for (int index : indexes) {
        if (isSuspect(row.row().get(index))) {
          invalid
              .computeIfAbsent(column(row, index), unused -> new BitSet())
              .set(Math.toIntExact(row.position()));
        }
      }
    }
    for (var each : invalid.entrySet()) {
      Schema column = new Schema(each.getKey().column());
      each.getValue()
          .and(
              invalidRows(
                  new IcebergFileRows(table).sparkRows(each.getKey().file(), column), column));
    }
  }

  /** Reads staged rows, and fails with BAD_DATA before the visitor would get changed text. */
  static void read(
      Table table,
      List<? extends ContentFile<?>> staged,
      Schema columns,
      IcebergFileRows.RowVisitor visitor)
      throws IOException {
    IcebergFileRows files = new IcebergFileRows(table);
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
                if (!invalidRows(files.sparkRows(file, column), column).isEmpty()) {
                  throw refusal(columns.columns().get(i), "a staged row");
                }
              }
            }
            visitor.visit(row);
          });
    }
  }

  /**
   * Decodes the text of a deletion's key or version, and fails with BAD_DATA if it is not valid.
   */
  public static String decode(byte[] text, Types.NestedField column) throws SinkException {
    if (!isValid(text)) {
      throw refusal(column, "a deletion");
    }
    return new String(text, UTF_8);
  }

  boolean isInvalid(StoredRow row, int index) {
    BitSet positions = invalid.isEmpty() ? null : invalid.get(column(row, index));
    return positions != null && positions.get(Math.toIntExact(row.position()));
  }

  /** Fails with BAD_DATA if one of these cells of a row is not valid. */
  void require(StoredRow row, List<Integer> indexes) throws SinkException {
    for (int index : indexes) {
      if (isInvalid(row, index)) {
        throw refusal(column(row, index).column(), "a row that the table has");
      }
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

  private static ColumnInFile column(StoredRow row, int index) {
    return new ColumnInFile(row.file(), row.row().struct().fields().get(index));
  }

  private static SinkException refusal(Types.NestedField column, String place) {
    return new SinkException(
        FailureClass.BAD_DATA,
        "the column %s of %s has text that is not valid UTF-8, so it cannot be compared or copied exactly. Decode it from its real encoding, as with decode(binary(text), 'ISO-8859-1'), and launch it again"
            .formatted(column.name(), place));
  }

  private static BitSet invalidRows(CloseableIterable<InternalRow> rows, Schema columns)
      throws IOException {
    DataType type = SparkSchemaUtil.convert(columns);
    BitSet positions = new BitSet();
    try (rows) {
      int position = 0;
      for (InternalRow row : rows) {
        positions.set(position++, !isValid(row, type));
      }
    }
    return positions;
  }

  private static boolean isValid(byte[] text) {
    return Arrays.equals(text, new String(text, UTF_8).getBytes(UTF_8));
  }

  private static boolean isValid(@Nullable Object value, DataType type) {
    if (value instanceof UTF8String text) {
      return isValid(text.getBytes());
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
