package dev.penstock.quality.internal.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compiles and applies the {@code format} that a contract gives a date or a time. */
public final class TimeFormats {
  private static final Pattern ISO =
      Pattern.compile("(?i)iso[ -]?8601|rfc[ -]?3339|date|time|date-time");
  private static final Pattern QUOTED = Pattern.compile("'[^']*'");

  private TimeFormats() {}

  /**
   * The format as {@link DateTimeFormatter} spells it, or empty if it names ISO 8601. Many
   * contracts write {@code YYYY-MM-DD}, which Java would take for a week's year and a year's day.
   */
  public static Optional<String> normalize(String format) {
    if (ISO.matcher(format).matches()) {
      return Optional.empty();
    }
    return Optional.of(
        format.contains("MM") && !format.contains("'")
            ? format.replace('Y', 'y').replace("DD", "dd").replace("T", "'T'")
            : format);
  }

  public static boolean hasHours(String format) {
    return QUOTED.matcher(format).replaceAll("").matches("(?s).*[HhKk].*");
  }

  /** Whether text in the format says enough to give a value of the type. */
  public static boolean isUsable(String format, LogicalType type) {
    try {
      DateTimeFormatter pattern = compile(format);
      String sample =
          DateTimeFormatter.ofPattern(format, Locale.ENGLISH)
              .format(ZonedDateTime.parse("2021-11-23T17:45:31+01:00[Europe/Paris]"));
      return parse(pattern, type, sample).isPresent();
    } catch (IllegalArgumentException | DateTimeException noPattern) {
      return false;
    }
  }

  static DateTimeFormatter compile(String format) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    // The standard's own examples write +10:00 for Z, which in Java stands for +1000 alone.
    if (format.matches(".*[^Z]Z")) {
      builder
          .appendPattern(format.substring(0, format.length() - 1))
          .parseLenient()
          .appendOffset("+HH", "Z");
    } else {
      builder.appendPattern(format);
    }
    return builder
        .parseDefaulting(ChronoField.ERA, 1)
        .toFormatter(Locale.ENGLISH)
        .withResolverStyle(ResolverStyle.STRICT);
  }

  static Optional<TemporalAccessor> parse(DateTimeFormatter format, LogicalType type, String text) {
    try {
      return Optional.of(
          switch (type) {
            case DATE -> format.parse(text, TimeFormats::day);
            case TIME -> format.parseBest(text, OffsetTime::from, LocalTime::from);
            default ->
                format.parseBest(
                    text,
                    ZonedDateTime::from,
                    LocalDateTime::from,
                    parsed ->
                        parsed.isSupported(ChronoField.HOUR_OF_AMPM)
                            ? LocalDateTime.from(parsed)
                            : day(parsed).atStartOfDay());
          });
    } catch (DateTimeException otherSpelling) {
      return Optional.empty();
    }
  }

  /** A format such as {@code yyyy-MM} names a month, which counts as its first day. */
  private static LocalDate day(TemporalAccessor parsed) {
    return parsed.isSupported(ChronoField.DAY_OF_MONTH)
        ? LocalDate.from(parsed)
        : YearMonth.from(parsed).atDay(1);
  }
}
