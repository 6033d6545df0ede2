package dev.penstock.runtime.internal.text;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** Makes text safe and short enough to store or to show. */
public final class Plain {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]");

  private Plain() {}

  /** At most {@code length} characters, and no NUL, which PostgreSQL cannot store. */
  public static String shorten(String text, int length) {
    String cut = text.length() <= length ? text : text.substring(0, length - 3) + "...";
    return cut.replace('\0', ' ');
  }

  /** One line, with nothing in it that a terminal would obey. */
  public static String line(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }

  /** What someone typed, for a message: short, on one line, and withheld if it has a credential. */
  public static String quote(String text) {
    // Masking in place is not enough, as nothing says where a password with a space in it ends.
    return Redactor.holdsCredential(text) ? "(not shown)" : "'" + line(shorten(text, 200)) + "'";
  }

  /** Such as "1 row" or "1,024 rows". */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Such as "2m" or "1h30m". */
  public static String duration(Duration duration) {
    return duration.toString().substring(2).toLowerCase(Locale.ROOT);
  }
}
