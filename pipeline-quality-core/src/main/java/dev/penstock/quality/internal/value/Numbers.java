package dev.penstock.quality.internal.value;

import java.math.BigDecimal;
import java.util.Locale;

/** Reads decimal numbers exactly. */
public final class Numbers {
  private static final int MAX_DIGITS = 1000;
  private static final int MAX_EXPONENT_DIGITS = 4;

  /** The limits in words. Past them, arithmetic on one short cell could take minutes. */
  public static final String LIMITS = MAX_DIGITS + " digits and an exponent of 9999";

  private Numbers() {}

  /** Reads ASCII digits with an optional sign, point and exponent, or NaN, or an infinity. */
  public static Value read(String text) {
    int start = skipSign(text, 0);
    int end = skipDigits(text, start);
    int digits = end - start;
    if (text.startsWith(".", end)) {
      end = skipDigits(text, end + 1);
      digits = end - start - 1;
    }
    if (digits == 0) {
      return nonFinite(text, start);
    }
    int exponentDigits = 0;
    if (text.regionMatches(true, end, "e", 0, 1)) {
      int exponent = skipSign(text, end + 1);
      end = skipDigits(text, exponent);
      if (end == exponent) {
        return Value.Special.MALFORMED;
      }
      while (text.startsWith("0", exponent)) {
        exponent++;
      }
      exponentDigits = end - exponent;
    }
    if (end < text.length()) {
      return Value.Special.MALFORMED;
    }
    return digits > MAX_DIGITS || exponentDigits > MAX_EXPONENT_DIGITS
        ? Value.Special.OVERSIZED
        : new Value.Exact(new BigDecimal(text));
  }

  private static Value nonFinite(String text, int afterSign) {
    return switch (text.substring(afterSign).toLowerCase(Locale.ROOT)) {
      case "nan" -> Value.Special.NAN;
      case "inf", "infinity" ->
          text.startsWith("-") ? Value.Special.NEGATIVE_INFINITY : Value.Special.POSITIVE_INFINITY;
      default -> Value.Special.MALFORMED;
    };
  }

  private static int skipSign(String text, int at) {
    return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
  }

  private static int skipDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
