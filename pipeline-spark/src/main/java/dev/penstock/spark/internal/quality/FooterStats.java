package dev.penstock.spark.internal.quality;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * What Parquet's statistics say of one column.
 *
 * @param ends the smallest and the largest value, or no value if all are null; empty if unknown
 */
record FooterStats(long nulls, Optional<List<Object>> ends) {
  /** These writers omit the minimum and maximum of a column with NaN. Others just skip the NaN. */
  private static final Pattern MINDS_NAN = Pattern.compile("parquet-mr version 1\\.1[0-6]\\..*");

  /** Spark marks the files whose days are counted in the Julian calendar. */
  private static final String LEGACY_CALENDAR = "org.apache.spark.legacyDateTime";

  static Optional<FooterStats> of(ColumnChunkMetaData chunk, DataType type, FileMetaData file) {
    Statistics<?> stats = chunk.getStatistics();
    if (stats == null
        || !stats.isNumNullsSet()
        || chunk.getPrimitiveType().isRepetition(Type.Repetition.REPEATED)) {
      return Optional.empty();
    }
    if (!stats.hasNonNullValue()) {
      return Optional.of(
          new FooterStats(
              stats.getNumNulls(),
              stats.getNumNulls() == chunk.getValueCount()
                  ? Optional.of(List.of())
                  : Optional.empty()));
    }
    LogicalTypeAnnotation stored = chunk.getPrimitiveType().getLogicalTypeAnnotation();
    Object min = isTrusted(type, file) ? value(stats.genericGetMin(), stored, type) : null;
    Object max = value(stats.genericGetMax(), stored, type);
    return Optional.of(
        new FooterStats(
            stats.getNumNulls(),
            min == null || max == null ? Optional.empty() : Optional.of(List.of(min, max))));
  }

  @SuppressWarnings("unchecked") // The values of one column are of one comparable class.
  FooterStats plus(FooterStats other) {
    if (ends.isEmpty() || other.ends.isEmpty()) {
      return new FooterStats(nulls + other.nulls, Optional.empty());
    }
    List<Object> all =
        Stream.concat(ends.get().stream(), other.ends.get().stream())
            .sorted((a, b) -> ((Comparable<Object>) a).compareTo(b))
            .toList();
    return new FooterStats(
        nulls + other.nulls,
        Optional.of(all.isEmpty() ? all : List.of(all.get(0), all.get(all.size() - 1))));
  }

  private static boolean isTrusted(DataType type, FileMetaData file) {
    return switch (CheckedFrame.kind(type)) {
      case DOUBLE, FLOAT -> MINDS_NAN.matcher(String.valueOf(file.getCreatedBy())).matches();
      case DATE, TIMESTAMPTZ -> !file.getKeyValueMetaData().containsKey(LEGACY_CALENDAR);
      default -> true;
    };
  }

  /** Converts a minimum or maximum; null unless the file stores the type as Spark does. */
  private static @Nullable Object value(
      Object end, @Nullable LogicalTypeAnnotation stored, DataType type) {
    return switch (CheckedFrame.kind(type)) {
      case TEXT -> end instanceof Binary text ? text.toStringUsingUTF8() : null;
      case BOOLEAN -> end instanceof Boolean ? end : null;
      case DOUBLE -> end instanceof Double number && !number.isNaN() ? end : null;
      case FLOAT -> end instanceof Float number && !number.isNaN() ? end : null;
      case INTEGER ->
          (end instanceof Integer || end instanceof Long)
                  && (stored == null
                      || (stored instanceof IntLogicalTypeAnnotation whole && whole.isSigned()))
              ? (Object) ((Number) end).longValue()
              : null;
      case DECIMAL ->
          stored instanceof DecimalLogicalTypeAnnotation decimal
                  && decimal.getScale() == ((DecimalType) type).scale()
              ? new BigDecimal(
                  end instanceof Binary bytes
                      ? new BigInteger(bytes.getBytes())
                      : BigInteger.valueOf(((Number) end).longValue()),
                  decimal.getScale())
              : null;
      case DATE ->
          LogicalTypeAnnotation.dateType().equals(stored)
              ? LocalDate.ofEpochDay((Integer) end)
              : null;
      case TIMESTAMPTZ ->
          LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS)
                  .equals(stored)
              ? SparkValues.instant((Long) end)
              : null;
      case TIMESTAMP, UUID, OTHER -> null;
    };
  }
}
