package dev.penstock.quality.internal.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.jdbc.DriverValues;
import dev.penstock.quality.internal.jdbc.SqlTimes;
import dev.penstock.quality.internal.value.JsonValues;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ScalarValues;
import java.sql.Array;
import java.sql.SQLException;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, or something nested in one, and how to get its values out of DuckDB
 * unchanged. Dates and times travel as text, and the fields of a struct by their position.
 *
 * @param name as the file has it; DuckDB renames one that differs from another only in case
 * @param type DuckDB's, or for a shape that is unreadable the file's own
 * @param children a list's item, a map's key and value, or a struct's fields
 */
record ParquetField(String name, FieldKind shape, String type, List<ParquetField> children) {
  enum FieldKind {
    PLAIN,
    DATE,
    TIME,
    TIMESTAMP,
    /** An instant with the older annotation, which DuckDB takes for a local time. */
    OLD_INSTANT,
    /** An instant, which only {@code int96_as = 'struct'} gives with all its digits and years. */
    INT96,
    JSON,
    VARIANT,
    LIST,
    MAP,
    STRUCT,
    /** A type for which DuckDB would give other values than the file holds. */
    UNREADABLE
  }

  ParquetField named(String other) {
    return new ParquetField(other, shape, type, children);
  }

  /** This field and all that is nested in it. */
  Stream<ParquetField> all() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(ParquetField::all));
  }

  /** If no rule can be judged on the column, a clause that completes "the column c ...". */
  Optional<String> fault() {
    return all()
        .filter(field -> field.shape == FieldKind.UNREADABLE)
        .findFirst()
        .map(
            field ->
                "holds the type "
                    + field.type
                    + ", which DuckDB cannot read exactly; write it as a string or a narrower type")
        .or(
            () ->
                duplicateName(name -> name)
                    .map(name -> "has two fields named " + name + "; rename one"));
  }

  String about(String file, String fault) {
    return "the column " + name + " of " + file + " " + fault;
  }

  /** As {@link #fault}, for SQL rules. */
  Optional<String> queryFault() {
    String clash =
        "has a field %s that DuckDB does not tell from one in another letter case; rename one";
    return fault().or(() -> duplicateName(EngineDialect::foldCase).map(clash::formatted));
  }

  /** An expression for the value in the form that {@link #read} takes. */
  String select(String value) {
    String item = "e" + value.length();
    return switch (shape) {
      case PLAIN, UNREADABLE -> value;
      case DATE, TIME, TIMESTAMP, JSON -> "CAST(" + value + " AS VARCHAR)";
      case OLD_INSTANT -> "CAST(CAST(" + value + " AS TIMESTAMPTZ) AS VARCHAR)";
      case INT96 ->
          "(CAST(struct_extract_at(%1$s, 1) AS VARCHAR) || ' ' || CAST(struct_extract_at(%1$s, 2) AS VARCHAR) || '+00')"
              .formatted(value);
      case VARIANT -> "CAST(CAST(" + value + " AS JSON) AS VARCHAR)";
      case LIST ->
          "list_transform(%s, lambda %s: %s)".formatted(value, item, children.get(0).select(item));
      case MAP ->
          "list_transform(map_entries(%s), lambda %s: %s)".formatted(value, item, pack(item));
      case STRUCT -> "CASE WHEN %s IS NOT NULL THEN %s END".formatted(value, pack(value));
    };
  }

  /**
   * An SQL condition that holds if the {@code value}, or one nested in it, meets the condition that
   * {@code test} gives for its field. Empty if {@code test} gives none.
   */
  Optional<String> anyValue(String value, BiFunction<ParquetField, String, Optional<String>> test) {
    String item = "e" + value.length();
    String anyItem = "list_bool_or(list_transform(%s, lambda %s: %s))";
    return switch (shape) {
      case LIST ->
          children.get(0).anyValue(item, test).map(it -> anyItem.formatted(value, item, it));
      case MAP ->
          anyChild(item, test).map(it -> anyItem.formatted("map_entries(" + value + ")", item, it));
      case STRUCT -> anyChild(value, test);
      default -> test.apply(this, value);
    };
  }

  /** A condition for the {@code value} of a timestamp that is no whole number of microseconds. */
  Optional<String> hasNanoseconds(String value) {
    return Optional.of(restOf(value) + " <> 0").filter(unused -> countsNanoseconds());
  }

  boolean countsNanoseconds() {
    return shape == FieldKind.INT96 || (shape == FieldKind.TIMESTAMP && type.endsWith("_NS"));
  }

  /** The whole microseconds of a timestamp that {@link #countsNanoseconds}. */
  String microsOf(String value) {
    if (shape == FieldKind.INT96) {
      return "(struct_extract_at(%1$s, 1) + to_microseconds(epoch_ns(struct_extract_at(%1$s, 2)) // 1000))"
          .formatted(value);
    }
    return """
        CAST(coalesce(make_timestamp(CAST((CAST(epoch_ns(%1$s) AS HUGEINT) - %2$s) // 1000 AS BIGINT)),
                      CAST(CAST(%1$s AS VARCHAR) AS TIMESTAMP)) AS %3$s)"""
        .formatted(value, restOf(value), isZoned() ? "TIMESTAMPTZ" : "TIMESTAMP");
  }

  /** The nanoseconds that {@link #microsOf} leaves out. */
  String restOf(String value) {
    String time = shape == FieldKind.INT96 ? "struct_extract_at(" + value + ", 2)" : value;
    return "coalesce((epoch_ns(" + time + ") % 1000 + 1000) % 1000, 0)";
  }

  @Nullable Object read(@Nullable Object cell, LegacyCalendar calendar) throws SQLException {
    if (cell == null) {
      return null;
    }
    return switch (shape) {
      case PLAIN, JSON, UNREADABLE -> DriverValues.scalar(cell);
      case DATE -> calendar.rebase(this, SqlTimes.read(LogicalType.DATE, false, (String) cell));
      case TIME -> SqlTimes.read(LogicalType.TIME, isZoned(), (String) cell);
      case TIMESTAMP, OLD_INSTANT, INT96 ->
          calendar.rebase(this, SqlTimes.read(LogicalType.TIMESTAMP, isZoned(), (String) cell));
      case VARIANT -> ((List<?>) requireNonNull(JsonValues.container("[" + cell + "]"))).get(0);
      case LIST -> list((Object[]) ((Array) cell).getArray(), calendar);
      case MAP -> map((Object[]) ((Array) cell).getArray(), calendar);
      case STRUCT -> struct(((Struct) cell).getAttributes(), calendar);
    };
  }

  /** Whether DuckDB gives a local time for what is an instant. */
  boolean isUnmarkedInstant() {
    return shape == FieldKind.OLD_INSTANT || shape == FieldKind.INT96;
  }

  boolean hasInt96() {
    return all().anyMatch(field -> field.shape == FieldKind.INT96);
  }

  boolean hasDay() {
    return shape == FieldKind.DATE || shape == FieldKind.TIMESTAMP || isUnmarkedInstant();
  }

  boolean isZoned() {
    return isUnmarkedInstant() || type.contains("TZ") || type.endsWith("ZONE");
  }

  private Optional<String> duplicateName(UnaryOperator<String> fold) {
    return all()
        .filter(field -> field.shape == FieldKind.STRUCT)
        .flatMap(
            struct -> {
              Set<String> seen = new HashSet<>();
              return struct.children.stream()
                  .map(ParquetField::name)
                  .filter(it -> !seen.add(fold.apply(it)));
            })
        .findFirst();
  }

  private Optional<String> anyChild(
      String struct, BiFunction<ParquetField, String, Optional<String>> test) {
    return IntStream.range(0, children.size())
        .mapToObj(i -> children.get(i).anyValue(child(struct, i), test))
        .flatMap(Optional::stream)
        .reduce((left, right) -> left + " OR " + right);
  }

  private static String child(String struct, int index) {
    return "struct_extract_at(" + struct + ", " + (index + 1) + ")";
  }

  private String pack(String struct) {
    return IntStream.range(0, children.size())
        .mapToObj(i -> "f" + i + " := " + children.get(i).select(child(struct, i)))
        .collect(joining(", ", "struct_pack(", ")"));
  }

  private Object list(Object[] cells, LegacyCalendar calendar) throws SQLException {
    List<@Nullable Object> items = new ArrayList<>();
    for (Object cell : cells) {
      items.add(children.get(0).read(cell, calendar));
    }
    return items;
  }

  /** Reads a map. If a key comes twice, Parquet lets the last value count. */
  private Object map(Object[] entries, LegacyCalendar calendar) throws SQLException {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (Object entry : entries) {
      Object[] pair = ((Struct) entry).getAttributes();
      values.put(
          ScalarValues.spell(requireNonNull(children.get(0).read(pair[0], calendar))),
          children.get(1).read(pair[1], calendar));
    }
    return values;
  }

  private Object struct(Object[] cells, LegacyCalendar calendar) throws SQLException {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (int i = 0; i < cells.length; i++) {
      values.put(children.get(i).name, children.get(i).read(cells[i], calendar));
    }
    return values;
  }
}
