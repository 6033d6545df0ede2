package dev.penstock.runtime;

import dev.penstock.runtime.internal.text.SafeText;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One partition of an asset, written {@code key=value}. The value is a day ({@code 2026-07-03};
 * also the first day of a week or month) or an hour in UTC ({@code 2026-07-03T16Z}, or {@code
 * 2026-07-03T1630Z} in zones whose hours start at half past). Values sort by time.
 */
public record Partition(String key, String value) {
  private static final Pattern KEY = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,63}");
  private static final Pattern VALUE =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(T([01]\\d|2[0-3])(0[1-9]|[1-5]\\d)?Z)?");

  /**
   * Checks both parts.
   *
   * @throws PipelineException unless the key is a letter and up to 63 letters, digits or
   *     underscores, and the value is a day or an hour
   */
  public Partition {
    if (!KEY.matcher(key).matches() || !isDayOrHour(value)) {
      throw malformed(key + "=" + value);
    }
  }

  /**
   * Reads {@code key=value}.
   *
   * @throws PipelineException if the text is not a partition
   */
  public static Partition parse(String text) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      throw malformed(text);
    }
    return new Partition(text.substring(0, equals), text.substring(equals + 1));
  }

  /** The day in the value. For an hour, that is its day in UTC. */
  public LocalDate date() {
    return LocalDate.parse(value.substring(0, 10));
  }

  @Override
  public String toString() {
    return key + "=" + value;
  }

  private static boolean isDayOrHour(String value) {
    Matcher matcher = VALUE.matcher(value);
    if (!matcher.matches()) {
      return false;
    }
    try {
      LocalDate unused = LocalDate.parse(matcher.group(1));
      return true;
    } catch (DateTimeParseException e) {
      return false;
    }
  }

  private static PipelineException malformed(String text) {
    return PipelineException.invalid(
        "Cannot read the partition "
            + SafeText.quote(text)
            + ". Write a day as business_date=2026-07-03, or an hour as hour=2026-07-03T16Z.");
  }
}
