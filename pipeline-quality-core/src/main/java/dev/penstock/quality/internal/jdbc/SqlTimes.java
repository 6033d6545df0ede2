package dev.penstock.quality.internal.jdbc;

import dev.penstock.quality.internal.value.EdgeTime;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads dates and times as PostgreSQL and DuckDB print them. Their drivers' own objects pass
 * through the JVM's zone and the Julian calendar, and have no place for an infinity or for 24:00.
 */
public final class SqlTimes {
  private static final Pattern DAY =
      Pattern.compile("(\\d{4,})-(\\d\\d)-(\\d\\d)(?: \\(BC\\))?(?: (\\d\\S+))?(?: BC)?");
  private static final Pattern TIME = Pattern.compile("([\\d:.]+)([+-].+)?");

  private SqlTimes() {}

  /**
   * Reads a value of a date or time {@code type}, which is {@code zoned} or not.
   *
   * @throws DateTimeException if the text is no such value
   */
  public static Object read(LogicalType type, boolean zoned, String text) {
    if (text.endsWith("infinity")) {
      return new EdgeTime(type, zoned, ExactNumbers.read(text), text);
    }
    if (type == LogicalType.TIME) {
      return time(text);
    }
    Matcher parts = parts(DAY, text);
    int year = Integer.parseInt(parts.group(1));
    LocalDate day =
        LocalDate.of(
            text.contains("BC") ? 1 - year : year,
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)));
    if (type == LogicalType.DATE) {
      return day;
    }
    Object time = time(parts.group(4));
    return time instanceof OffsetTime offset ? day.atTime(offset) : day.atTime((LocalTime) time);
  }

  private static Object time(String text) {
    Matcher parts = parts(TIME, text);
    ZoneOffset offset = parts.group(2) == null ? null : ZoneOffset.of(parts.group(2));
    boolean endOfDay = text.startsWith("24");
    // With another offset, 24:00 is an ordinary time in UTC.
    if (endOfDay && (offset == null || offset.equals(ZoneOffset.UTC))) {
      return new EdgeTime(
          LogicalType.TIME, offset != null, ParsedValue.of(Duration.ofDays(1).toNanos()), text);
    }
    LocalTime time = endOfDay ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(1));
    return offset == null ? time : time.atOffset(offset);
  }

  private static Matcher parts(Pattern pattern, String text) {
    Matcher parts = pattern.matcher(text);
    if (!parts.matches()) {
      throw new DateTimeException("The text is not in the ISO style.");
    }
    return parts;
  }
}
