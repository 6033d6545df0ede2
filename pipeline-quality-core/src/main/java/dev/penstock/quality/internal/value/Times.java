package dev.penstock.quality.internal.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads ISO 8601 dates and times. Text that is none, or names no real day, reads as empty. */
public final class Times {
  private static final Pattern DATE = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)");
  private static final Pattern TIME =
      Pattern.compile("([01]\\d|2[0-3]):([0-5]\\d)(?::([0-5]\\d)(?:\\.(\\d{1,9}))?)?");
  private static final Pattern TIMESTAMP =
      Pattern.compile("(.{10})[Tt ]([\\d:.]{5,18}) ?(?:([Zz]|UTC)|([+-]\\d\\d(?::?\\d\\d)?))?");

  private Times() {}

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

  static Optional<LocalTime> time(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String fraction = parts.group(4);
    int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
    return Optional.of(LocalTime.of(number(parts, 1), number(parts, 2), number(parts, 3), nanos));
  }

  /** A date and a time, in {@code zone} unless the text has an offset. */
  public static Optional<ZonedDateTime> timestamp(String text, ZoneId zone) {
    Matcher parts = TIMESTAMP.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String offset = parts.group(3) == null ? parts.group(4) : "Z";
    try {
      ZoneId where = offset == null ? zone : ZoneOffset.of(offset);
      return date(parts.group(1))
          .flatMap(day -> time(parts.group(2)).map(time -> ZonedDateTime.of(day, time, where)));
    } catch (DateTimeException noSuchOffset) {
      return Optional.empty();
    }
  }

  private static int number(Matcher parts, int group) {
    String digits = parts.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
