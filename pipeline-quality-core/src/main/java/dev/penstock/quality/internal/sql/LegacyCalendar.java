package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.ParquetField.FieldKind;
import dev.penstock.runtime.internal.text.SafeText;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * What a Parquet file's footer says of Spark's legacy calendar, which is Julian before 1582 and has
 * the zones of {@link TimeZone}. DuckDB overlooks it, and would be days or minutes off.
 *
 * @param dates whether dates, and instants other than INT96, are in that calendar
 * @param zone the writer's, which Spark records since 3.2
 */
record LegacyCalendar(boolean dates, boolean int96, Optional<ZoneId> zone) {
  static final LegacyCalendar NONE = new LegacyCalendar(false, false, Optional.empty());

  /**
   * The two calendars agree on dates from this day on, and on instants from the next constant on.
   */
  private static final LocalDate SAME_DAYS = LocalDate.of(1582, 10, 15);

  private static final LocalDate SAME_INSTANTS = LocalDate.of(1900, 1, 1);

  private static final String KEYS =
      """
      SELECT substr(CAST(key AS VARCHAR), 18), CAST(value AS VARCHAR) FROM parquet_kv_metadata(%s)
      WHERE starts_with(CAST(key AS VARCHAR), 'org.apache.spark.') AND octet_length(value) < 100
      """;

  static LegacyCalendar of(QueryRunner database, Path file)
      throws SQLException, UnreadableDataException, InterruptedException {
    Map<String, String> keys = new HashMap<>();
    database.query(
        KEYS.formatted(DuckDbSession.patterns(List.of(file))),
        rows -> {
          while (rows.next()) {
            keys.put(rows.getString(1), rows.getString(2));
          }
          return keys;
        });
    String version = keys.get("version");
    if (version == null) {
      return NONE;
    }
    boolean dates = version.matches("[12]\\..*") || keys.containsKey("legacyDateTime");
    boolean int96 = version.matches("([12]|3\\.0)\\..*") || keys.containsKey("legacyINT96");
    return dates || int96 ? new LegacyCalendar(dates, int96, zone(keys.get("timeZone"))) : NONE;
  }

  /** Completes "the column c ...". */
  static String fault(ParquetField column, String cause) {
    return "holds the type %s with values from before 1900 in Spark's legacy calendar, %s; write it with Spark's rebase modes set to CORRECTED"
        .formatted(SafeText.shorten(column.type(), 100), cause);
  }

  /** An SQL condition that holds if the legacy calendar shifts a field's {@code value}. */
  Optional<String> isShifted(ParquetField field, String value) {
    if (!covers(field)) {
      return Optional.empty();
    }
    return Optional.of(
        "%s < '%s'"
            .formatted(
                field.shape() == FieldKind.INT96 ? "struct_extract_at(" + value + ", 1)" : value,
                field.shape() == FieldKind.DATE ? SAME_DAYS : SAME_INSTANTS));
  }

  /** As {@link #isShifted}, for the values that {@link #rebase} cannot put right. */
  Optional<String> isLost(ParquetField field, String value) {
    return isShifted(field, value)
        .filter(unused -> zone.isEmpty() && field.shape() != FieldKind.DATE);
  }

  /** Converts a stored value to the date or instant that Spark was given. */
  Object rebase(ParquetField field, Object value) {
    if (covers(field) && value instanceof LocalDate day && day.isBefore(SAME_DAYS)) {
      return legacyLocalTime(day.atStartOfDay().atOffset(ZoneOffset.UTC), ZoneOffset.UTC)
          .toLocalDate();
    }
    if (covers(field)
        && value instanceof OffsetDateTime time
        && time.toLocalDate().isBefore(SAME_INSTANTS)) {
      return legacyLocalTime(time, zone.orElseThrow())
          .atZone(zone.orElseThrow())
          .toOffsetDateTime()
          .withOffsetSameInstant(ZoneOffset.UTC);
    }
    return value;
  }

  private boolean covers(ParquetField field) {
    return switch (field.shape()) {
      case INT96 -> int96;
      case DATE, OLD_INSTANT -> dates;
      case TIMESTAMP -> dates && field.isZoned();
      default -> false;
    };
  }

  /** The local time in the legacy calendar. A leap day that only it has becomes 1 March. */
  private static LocalDateTime legacyLocalTime(OffsetDateTime time, ZoneId zone) {
    Calendar legacy = new GregorianCalendar(TimeZone.getTimeZone(zone));
    legacy.setTimeInMillis(time.toInstant().toEpochMilli());
    int year = legacy.get(Calendar.YEAR);
    return LocalDateTime.of(
            legacy.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            legacy.get(Calendar.MONTH) + 1,
            1,
            legacy.get(Calendar.HOUR_OF_DAY),
            legacy.get(Calendar.MINUTE),
            legacy.get(Calendar.SECOND),
            time.getNano())
        .plusDays(legacy.get(Calendar.DAY_OF_MONTH) - 1L);
  }

  private static Optional<ZoneId> zone(@Nullable String id) {
    try {
      return Optional.ofNullable(id).map(it -> ZoneId.of(it, ZoneId.SHORT_IDS));
    } catch (DateTimeException unknown) {
      return Optional.empty();
    }
  }
}
