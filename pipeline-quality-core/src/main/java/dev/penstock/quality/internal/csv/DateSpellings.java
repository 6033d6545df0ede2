package dev.penstock.quality.internal.csv;

import dev.penstock.runtime.internal.model.quality.CsvLayout.CsvNotation;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rewrites in ISO 8601 the dates and timestamps that people and spreadsheets write in other ways.
 * An instance gathers whether the start of a column has the day or the month first.
 */
public final class DateSpellings {
  private static final String TIME =
      "(?:(?:T|,? +)(?<hour>\\d\\d?)(?<minutes>:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)"
          + "(?:[ \\u202f]?(?<half>[AP])M)?(?<offset> ?(?:Z|UTC|[+-][\\d:]{2,5}))?)?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th)?";
  private static final String NAME = "(?<month>[A-Z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4})";

  /** A date whose day and month may be either way round. */
  private static final Pattern YEAR_LAST =
      spelling("(?<day>\\d\\d?)(?<sign>[/-])(?<month>\\d\\d?)\\k<sign>" + YEAR);

  private static final Pattern[] CERTAIN = {
    spelling(YEAR + "(?<sign>[/.-])(?<month>\\d\\d?|[A-Z]{3,9})\\k<sign>" + DAY),
    spelling("(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?" + YEAR),
    spelling(DAY + "(?:\\.? |[/-])" + NAME + "(?:,? |[/-])" + YEAR),
    spelling(NAME + "[ /-]" + DAY + "(?:,? |[/-])" + YEAR)
  };

  private boolean dayFirst;
  private boolean monthFirst;

  DateSpellings() {}

  private static Pattern spelling(String date) {
    return Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE);
  }

  /** A date shows the order if it names a real day only one way round. */
  void observe(String text) {
    if (!isIso(text) && YEAR_LAST.matcher(text.strip()).matches()) {
      boolean asDayFirst = read(text, CsvNotation.DAY_FIRST).isPresent();
      boolean asMonthFirst = read(text, CsvNotation.MONTH_FIRST).isPresent();
      dayFirst |= asDayFirst && !asMonthFirst;
      monthFirst |= asMonthFirst && !asDayFirst;
    }
  }

  CsvNotation notation() {
    if (dayFirst == monthFirst) {
      return CsvNotation.DATE;
    }
    return dayFirst ? CsvNotation.DAY_FIRST : CsvNotation.MONTH_FIRST;
  }

  /** The text in ISO 8601, or unchanged if it does not name exactly one day. */
  static String toIso(String text, CsvNotation order) {
    return isIso(text) ? text : read(text, order).orElse(text);
  }

  /** The text in ISO 8601 with the day first, or else with the month first, or else as it is. */
  public static String toIsoInAnyOrder(String text) {
    return toIso(toIso(text, CsvNotation.DAY_FIRST), CsvNotation.MONTH_FIRST);
  }

  /** Whether the text is a date, or a timestamp, whose meaning depends on the order. */
  public static boolean needsOrder(String text) {
    return !isIso(text) && isDate(text) && read(text, CsvNotation.DATE).isEmpty();
  }

  static boolean isDate(String text) {
    return read(text, CsvNotation.DAY_FIRST)
        .or(() -> read(text, CsvNotation.MONTH_FIRST))
        .isPresent();
  }

  /** A quick test that spares the commonest spelling from being tried against every pattern. */
  private static boolean isIso(String text) {
    int length = text.length();
    return length >= 10
        && text.charAt(4) == '-'
        && text.charAt(7) == '-'
        && (length == 10
            || (length > 13
                && text.charAt(13) == ':'
                && text.charAt(10) != ','
                && Character.toUpperCase(text.charAt(length - 1)) != 'M'));
  }

  private static Optional<String> read(String cell, CsvNotation order) {
    String text = cell.strip();
    Matcher parts = YEAR_LAST.matcher(text);
    if (parts.matches()) {
      String first = parts.group("day");
      String second = parts.group("month");
      if (order == CsvNotation.MONTH_FIRST) {
        return iso(parts, first, second);
      }
      return order == CsvNotation.DAY_FIRST || Integer.parseInt(first) == Integer.parseInt(second)
          ? iso(parts, second, first)
          : Optional.empty();
    }
    for (Pattern spelling : CERTAIN) {
      if (parts.usePattern(spelling).matches()) {
        return iso(parts, parts.group("month"), parts.group("day"));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> iso(Matcher parts, String month, String day) {
    String date;
    try {
      date =
          LocalDate.of(Integer.parseInt(parts.group("year")), month(month), Integer.parseInt(day))
              .toString();
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
    if (parts.group("hour") == null) {
      return Optional.of(date);
    }
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        return Optional.empty();
      }
      hour = hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
    }
    String offset = parts.group("offset");
    String clock = (hour < 10 ? "T0" : "T") + hour + parts.group("minutes");
    String seconds = parts.group("minutes").length() == 3 ? ":00" : "";
    String zone = offset == null ? "" : offset.strip().toUpperCase(Locale.ROOT).replace("UTC", "Z");
    return Optional.of(date + clock + seconds + zone);
  }

  /** Reads a month's number, or its English name of three letters or more; 0 for anything else. */
  private static int month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    String start = text.toUpperCase(Locale.ROOT);
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(start))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }
}
