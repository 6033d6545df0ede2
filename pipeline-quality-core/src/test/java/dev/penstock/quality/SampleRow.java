package dev.penstock.quality;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A row with a column of each kind, as every {@link EngineCarrier} can hold it. */
public record SampleRow(
    int n,
    String text,
    Long whole,
    BigDecimal money,
    Double real,
    Float single,
    Boolean flag,
    LocalDate day,
    Instant at) {
  static final List<String> NAMES =
      List.of("n", "text", "whole", "money", "real", "single", "flag", "day", "at");
  static final List<String> SQL_TYPES =
      List.of(
          "INTEGER",
          "TEXT",
          "BIGINT",
          "NUMERIC(20, 2)",
          "DOUBLE PRECISION",
          "REAL",
          "BOOLEAN",
          "DATE",
          "TIMESTAMPTZ");

  /** Rows that have these values in one column, and nulls in the rest. */
  public static List<SampleRow> with(String column, Object... values) {
    return IntStream.range(0, values.length)
        .mapToObj(i -> of(i + 1, name -> name.equals(column) ? values[i] : null))
        .toList();
  }

  static SampleRow of(int n, Function<String, Object> value) {
    return new SampleRow(
        n,
        (String) value.apply("text"),
        (Long) value.apply("whole"),
        (BigDecimal) value.apply("money"),
        (Double) value.apply("real"),
        (Float) value.apply("single"),
        (Boolean) value.apply("flag"),
        (LocalDate) value.apply("day"),
        (Instant) value.apply("at"));
  }

  List<Object> values() {
    return Arrays.asList(n, text, whole, money, real, single, flag, day, at);
  }

  Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    IntStream.range(0, NAMES.size()).forEach(i -> map.put(NAMES.get(i), values().get(i)));
    return map;
  }
}
