package dev.penstock.runtime.internal.time;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the dates, times and zones that people and orchestrators type. */
public final class TimeParser {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d(?::[\\d:.]+)?) ?(Z|[+-][\\d:]+)?)?");

  private TimeParser() {}

  /** Reads a month such as 2026-07, 2026/7 or 202607. */
  public static YearMonth month(String text) {
    Matcher parts =
        Pattern.compile("(\\d{4})(?:[-/.](0?[1-9]|1[0-2])|(0[1-9]|1[0-2]))").matcher(text.strip());
    if (!parts.matches()) {
      throw PipelineException.invalid(
          "Cannot read the month " + SafeText.quote(text) + ": write it as 2026-07.");
    }
    return YearMonth.of(
        Integer.parseInt(parts.group(1)),
        Integer.parseInt(parts.group(parts.group(2) == null ? 3 : 2)));
  }

  public static LocalDate date(String text) {
    String trimmed = text.strip();
    boolean wellFormed = trimmed.matches("\\d{4}-\\d\\d-\\d\\d");
    try {
      return LocalDate.parse(trimmed);
    } catch (DateTimeParseException e) {
      throw PipelineException.invalid(
          "Cannot read the date %s: %s."
              .formatted(
                  SafeText.quote(text),
                  wellFormed
                      ? "there is no such day. The order is year, month, day"
                      : "write it as year-month-day, such as 2026-07-03"));
    }
  }

  /** A time with an offset; or a local time or a day's start, in {@code zone}. */
  public static Instant instant(String text, ZoneId zone) {
    String cannot = "Cannot read the time " + SafeText.quote(text) + ": ";
    Matcher parts = TIME.matcher(text.strip());
    try {
      if (!parts.matches()) {
        throw new DateTimeException(text);
      }
      LocalDate day = LocalDate.parse(parts.group(1));
      String clock = parts.group(2);
      if (clock == null) {
        return day.atStartOfDay(zone).toInstant();
      }
      LocalDateTime local =
          day.atTime(LocalTime.parse(clock.length() == 2 ? clock + ":00" : clock));
      if (parts.group(3) != null) {
        return local.toInstant(ZoneOffset.of(parts.group(3).toUpperCase(Locale.ROOT)));
      }
      List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
      if (offsets.size() != 1) {
        throw PipelineException.invalid(
            cannot
                + "clocks in "
                + zone
                + " skip or repeat it. Add an offset, such as Z or +02:00.");
      }
      return local.toInstant(offsets.get(0));
    } catch (DateTimeException e) {
      throw PipelineException.invalid(
          cannot + "write a real one as 2026-07-03, 2026-07-03T16:00 or 2026-07-03T16:00:00Z.");
    }
  }

  /**
   * The offset of the first of these times that has one. A malformed one is left to {@link
   * #instant}.
   */
  public static Optional<ZoneId> offset(Stream<String> times) {
    try {
      return times
          .map(text -> TIME.matcher(text.strip()))
          .filter(parts -> parts.matches() && parts.group(3) != null)
          .findFirst()
          .map(parts -> ZoneOffset.of(parts.group(3).toUpperCase(Locale.ROOT)));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** Reads a zone id in any letter case. */
  public static ZoneId zone(String text) {
    try {
      return zoneId(text);
    } catch (IllegalArgumentException e) {
      throw PipelineException.invalid(
          "Cannot use the timezone " + SafeText.quote(text) + ": it " + e.getMessage() + ".");
    }
  }

  /** As {@link #zone}, but refuses with the rest of a sentence, for a reader of YAML to finish. */
  public static ZoneId zoneId(String text) {
    Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
    try {
      ZoneId zone = ZoneId.of(known.stream().filter(text::equalsIgnoreCase).findAny().orElse(text));
      return zone.normalized();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("is not a zone id" + SpellingHint.hint(text, known), e);
    }
  }

  /** The {@link #offset} of some times, or UTC if none has one. Empty if there are no times. */
  public static Optional<ZoneId> impliedZone(Stream<Optional<String>> times) {
    List<String> given = times.flatMap(Optional::stream).toList();
    return given.isEmpty()
        ? Optional.empty()
        : offset(given.stream()).or(() -> Optional.of(ZoneOffset.UTC));
  }
}
