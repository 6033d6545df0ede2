package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.value.ScalarValues;
import dev.penstock.spark.internal.frame.SparkColumns;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Gets cells out of Spark as the row engine knows them. Days and times travel as numbers, since
 * {@code java.sql.Date} has another calendar, and nested values as structs, which need no Scala.
 */
final class SparkValues {
  private SparkValues() {}

  /** An expression for the value, in the form that {@link #read} takes. */
  static String sql(String value, DataType type) {
    // Spark would put a variable's value, which may be a secret, in the place of such a field's
    // name.
    if (type.sql().contains("${")) {
      DataType numbered = withNumberedFields(type);
      return sql("CAST(" + value + " AS " + numbered.sql() + ")", numbered);
    }
    String item = "e" + value.length();
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields())
          .map(field -> sql(value + "." + SparkColumns.quoted(field.name()), field.dataType()))
          .collect(joining(", ", "IF(" + value + " IS NULL, NULL, struct(", "))"));
    }
    if (type instanceof ArrayType array) {
      return "transform(%s, %s -> struct(%s))"
          .formatted(value, item, sql(item, array.elementType()));
    }
    if (type instanceof MapType map) {
      return "transform(map_entries(%s), %s -> struct(%s, %s))"
          .formatted(
              value,
              item,
              sql(item + ".key", map.keyType()),
              sql(item + ".value", map.valueType()));
    }
    return switch (CheckedFrame.kind(type)) {
      case DATE -> "unix_date(" + value + ")";
      case TIMESTAMPTZ -> "unix_micros(" + value + ")";
      case OTHER -> type instanceof BinaryType ? value : "CAST(" + value + " AS STRING)";
      default -> value;
    };
  }

  static @Nullable Object read(Row row, int index, DataType type) {
    Object cell = row.get(index);
    if (cell == null || cell instanceof String) {
      return cell;
    }
    if (type instanceof DateType) {
      return LocalDate.ofEpochDay((Integer) cell);
    }
    if (type instanceof TimestampType) {
      return instant((Long) cell);
    }
    if (type instanceof ArrayType array) {
      List<@Nullable Object> items = new ArrayList<>();
      row.<Row>getList(index).forEach(item -> items.add(read(item, 0, array.elementType())));
      return items;
    }
    if (type instanceof MapType map) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (Row entry : row.<Row>getList(index)) {
        entries.put(
            ScalarValues.spell(requireNonNull(read(entry, 0, map.keyType()))),
            read(entry, 1, map.valueType()));
      }
      return entries;
    }
    return type instanceof StructType struct ? fields((Row) cell, struct.fields()) : cell;
  }

  static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static DataType withNumberedFields(DataType type) {
    if (type instanceof StructType struct) {
      StructType numbered = new StructType();
      for (StructField field : struct.fields()) {
        numbered =
            numbered.add("f" + numbered.fields().length, withNumberedFields(field.dataType()));
      }
      return numbered;
    }
    if (type instanceof MapType map) {
      return new MapType(
          withNumberedFields(map.keyType()), withNumberedFields(map.valueType()), true);
    }
    return type instanceof ArrayType array
        ? new ArrayType(withNumberedFields(array.elementType()), true)
        : type;
  }

  private static Map<String, @Nullable Object> fields(Row row, StructField[] fields) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < fields.length; i++) {
      values.put(fields[i].name(), read(row, i, fields[i].dataType()));
    }
    return values;
  }
}
