package dev.penstock.quality.internal.value;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads ISO 8601 dates and times. Other text, or a day that does not exist, reads as empty. */
public final class IsoTimes {
  private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)");
  private static final Pattern TIME =
      Pattern.compile("([01]\\d|2[0-3]):([0-5]\\d)(?::([0-5]\\d)(?:\\.(\\d{1,9}))?)?");
  private static final Pattern OFFSET_TIME =
      Pattern.compile("([\\d:.]{5,18}) ?(?:([Zz]|UTC)|([+-]\\d\\d(?::?\\d\\d)?))?");
  private static final Pattern TIMESTAMP = Pattern.compile("(.{10})[Tt ](.*)");
  private static final BigDecimal MILLION = BigDecimal.valueOf(1_000_000);

  private IsoTimes() {}

  public static Optional<LocalDate> date(String text) {
    Matcher parts = DATE.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    try {
      return Optional.of(LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3)));
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
  }

  private static Optional<LocalTime> localTime(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String fraction = parts.group(4);
    int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
    return Optional.of(LocalTime.of(number(parts, 1), number(parts, 2), number(parts, 3), nanos));
  }

  /** A date and a time, in {@code zone} unless the text has an offset. */
  public static Optional<Instant> timestamp(String text, ZoneId zone) {
    return iso(LogicalType.TIMESTAMP, text)
        .map(
            time ->
                time instanceof LocalDateTime local
                    ? local.atZone(zone).toInstant()
                    : Instant.from(time));
  }

  public static BigDecimal micros(Instant time) {
    return BigDecimal.valueOf(time.getEpochSecond())
        .multiply(MILLION)
        .add(BigDecimal.valueOf(time.getNano(), 3));
  }

  /** As {@link #micros}, or NaN where a double would not hold them exactly. */
  static double fastMicros(Instant time) {
    return time.getNano() % 1000 == 0 && Math.abs(time.getEpochSecond()) < 9_000_000_000L
        ? (double) (time.getEpochSecond() * 1_000_000 + time.getNano() / 1000)
        : Double.NaN;
  }

  /** The reverse of {@link #micros}. */
  public static Instant instant(BigDecimal micros) {
    BigDecimal[] parts = micros.divideAndRemainder(MILLION);
    return Instant.ofEpochSecond(parts[0].longValue(), parts[1].movePointRight(3).longValue());
  }

  static boolean hasOffset(TemporalAccessor time) {
    return time.isSupported(ChronoField.OFFSET_SECONDS);
  }

  static Optional<TemporalAccessor> iso(LogicalType type, String text) {
    if (type != LogicalType.TIMESTAMP) {
      return type == LogicalType.DATE ? date(text).map(day -> day) : time(text);
    }
    Matcher parts = TIMESTAMP.matcher(text);
    LocalDate day = parts.matches() ? date(parts.group(1)).orElse(null) : null;
    if (day == null) {
      return Optional.empty();
    }
    return time(parts.group(2))
        .map(
            it ->
                it instanceof OffsetTime offset ? day.atTime(offset) : day.atTime((LocalTime) it));
  }

  private static Optional<TemporalAccessor> time(String text) {
    Matcher parts = OFFSET_TIME.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String offset = parts.group(2) == null ? parts.group(3) : "Z";
    try {
      return localTime(parts.group(1))
          .map(time -> offset == null ? time : time.atOffset(ZoneOffset.of(offset)));
    } catch (DateTimeException noSuchOffset) {
      return Optional.empty();
    }
  }

  private static int number(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
