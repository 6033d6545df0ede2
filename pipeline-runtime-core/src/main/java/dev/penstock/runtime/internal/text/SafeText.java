package dev.penstock.runtime.internal.text;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** Makes text safe and short enough to store or to show. */
public final class SafeText {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]");

  private static final Pattern UNSTORABLE = Pattern.compile("[\\x00\\p{Cs}]");

  private SafeText() {}

  /**
   * Whether every store gives the text back as it is. PostgreSQL has no NUL, and UTF-8 has no half
   * of a surrogate pair.
   */
  public static boolean isStorable(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == 0 || isLoneSurrogate(text, i)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the character at that index is half of a pair that lacks its other half. */
  public static boolean isLoneSurrogate(String text, int index) {
    char unit = text.charAt(index);
    return Character.isHighSurrogate(unit)
        ? index + 1 == text.length() || !Character.isLowSurrogate(text.charAt(index + 1))
        : Character.isLowSurrogate(unit)
            && (index == 0 || !Character.isHighSurrogate(text.charAt(index - 1)));
  }

  /** At most {@code length} characters, with a space for each that is not storable. */
  public static String shorten(String text, int length) {
    String cut = text.length() <= length ? text : text.substring(0, length - 3) + "...";
    return isStorable(cut) ? cut : UNSTORABLE.matcher(cut).replaceAll(" ");
  }

  /** One line, with nothing in it that a terminal would obey. */
  public static String line(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }

  /** Quotes typed text for a message: short, on one line, and withheld if it has a credential. */
  public static String quote(String text) {
    // Masking in place is not enough, as nothing says where a password with a space in it ends.
    return SecretRedactor.holdsCredential(text)
        ? "(not shown)"
        : "'" + line(shorten(text, 200)) + "'";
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
