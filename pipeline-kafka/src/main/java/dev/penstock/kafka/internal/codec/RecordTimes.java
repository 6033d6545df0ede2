package dev.penstock.kafka.internal.codec;

import dev.penstock.quality.internal.value.IsoTimes;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Date;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the values that stand for a point in time. */
public final class RecordTimes {
  static final String NOT_A_TIME = "is neither an ISO 8601 time nor milliseconds since 1970";

  /**
   * A smaller number would be before March 1973 as milliseconds, and is far more likely seconds.
   */
  public static final long LEAST_MILLIS = 100_000_000_000L;

  private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  private static final Instant LAST = Instant.parse("9999-12-30T00:00:00Z");

  private RecordTimes() {}

  /**
   * Empty for what is no time, and for a number whose unit is in doubt. A date stands for its first
   * moment.
   */
  public static Optional<Instant> instant(@Nullable Object value, ZoneId zone) {
    if (value instanceof Instant time) {
      return Optional.of(time);
    } else if (value instanceof String text) {
      return utc(text)
          .or(() -> IsoTimes.timestamp(text, zone))
          .or(() -> IsoTimes.date(text).flatMap(day -> instant(day, zone)));
    } else if (value instanceof Long millis) {
      return Optional.of(Instant.ofEpochMilli(millis))
          .filter(time -> Math.abs(millis) >= LEAST_MILLIS && isStorable(time));
    } else if (value instanceof BigDecimal seconds) {
      // Jackson writes an Instant as seconds with nine decimals, unless it is told otherwise.
      return seconds.scale() == 9 && seconds.precision() <= 20
          ? Optional.of(IsoTimes.instant(seconds.movePointRight(6)))
          : Optional.empty();
    } else if (value instanceof LocalDate day) {
      return Optional.of(day.atStartOfDay(zone).toInstant());
    } else if (value instanceof LocalDateTime local) {
      return Optional.of(local.atZone(zone).toInstant());
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return Optional.of(Instant.from((TemporalAccessor) value));
    }
    return value instanceof java.util.Date date ? Optional.of(sinceEpoch(date)) : Optional.empty();
  }

  /** The event time in a field, in milliseconds since 1970. */
  static long eventTime(String field, @Nullable Object value, ZoneId zone) {
    Optional<Instant> time = instant(value, zone);
    if (time.isEmpty() || !isStorable(time.get())) {
      throw new BadRecordException(
          "its event time " + field + " " + (value == null ? "is missing" : NOT_A_TIME));
    }
    return time.get().toEpochMilli();
  }

  private static boolean isStorable(Instant time) {
    return time.isAfter(FIRST) && time.isBefore(LAST);
  }

  /**
   * Reads the usual form, {@code 2026-03-01T12:00:00.123Z}, many times faster than a formatter or a
   * pattern does.
   */
  private static Optional<Instant> utc(String text) {
    int end = text.length() - 1;
    if (end < 19
        || end == 20
        || end > 29
        || text.charAt(end) != 'Z'
        || (end > 19 && text.charAt(19) != '.')
        || text.charAt(4) != '-'
        || text.charAt(7) != '-'
        || text.charAt(10) != 'T'
        || text.charAt(13) != ':'
        || text.charAt(16) != ':') {
      return Optional.empty();
    }
    try {
      int nanos = digits(text, 20, end);
      for (int i = Math.max(end, 20); i < 29; i++) {
        nanos *= 10;
      }
      return Optional.of(
          LocalDateTime.of(
                  digits(text, 0, 4),
                  digits(text, 5, 7),
                  digits(text, 8, 10),
                  digits(text, 11, 13),
                  digits(text, 14, 16),
                  digits(text, 17, 19),
                  nanos)
              .toInstant(ZoneOffset.UTC));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static int digits(String text, int from, int to) {
    int number = 0;
    for (int i = from; i < to; i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        throw new DateTimeException("not a digit");
      }
      number = number * 10 + digit;
    }
    return number;
  }

  /** A job may hand over a {@code java.sql.Date}, whose {@code toInstant} throws. */
  @SuppressWarnings("JavaUtilDate")
  private static Instant sinceEpoch(Date date) {
    return Instant.ofEpochMilli(date.getTime());
  }
}
