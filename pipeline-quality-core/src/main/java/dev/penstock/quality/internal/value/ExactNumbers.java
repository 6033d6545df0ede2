package dev.penstock.quality.internal.value;

import dev.penstock.internal.shaded.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.stream.DoubleStream;

/** Reads decimal numbers exactly. */
public final class ExactNumbers {
  private static final int MAX_DIGITS = 1000;
  private static final int MAX_EXPONENT_DIGITS = 4;

  /** The limits in words. Past them, arithmetic on one short cell could take minutes. */
  public static final String LIMITS = MAX_DIGITS + " digits and an exponent of 9999";

  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(16).toArray();

  /** Any decimal of up to this many digits comes back from a double unchanged. */
  private static final int SAFE_DIGITS = 15;

  private ExactNumbers() {}

  /** The shortest decimal that gives a finite double. Java 17's own is at times a digit longer. */
  public static BigDecimal decimal(double number) {
    return number == Math.rint(number) && Math.abs(number) < 1e15
        ? BigDecimal.valueOf((long) number)
        : new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
  }

  /** The double that is spelled as the float is: 0.1, and not 0.10000000149. */
  public static double widen(float number) {
    return Double.parseDouble(NumberOutput.toString(number, true));
  }

  /** The double whose {@link #decimal} is the number, or NaN if there is none. */
  public static double asDouble(BigDecimal number) {
    if (number.precision() <= SAFE_DIGITS && Math.abs(number.scale()) < 200) {
      return number.doubleValue();
    }
    if (number.stripTrailingZeros().precision() > SAFE_DIGITS + 2) {
      return Double.NaN;
    }
    double nearest = number.doubleValue();
    return Double.isFinite(nearest) && decimal(nearest).compareTo(number) == 0
        ? nearest
        : Double.NaN;
  }

  /** As {@link #asDouble} for a cell, but also NaN for any value that is costly to convert. */
  static double fastDouble(Object cell) {
    if (cell instanceof String text) {
      return plainDigits(text);
    }
    if (cell instanceof Double || cell instanceof Integer || cell instanceof Long) {
      double number = ((Number) cell).doubleValue();
      return cell instanceof Long && Math.abs(number) >= 0x1p53 ? Double.NaN : number;
    }
    return cell instanceof BigDecimal number
            && number.scale() >= 0
            && number.scale() < 200
            && number.precision() <= SAFE_DIGITS
        ? number.doubleValue()
        : Double.NaN;
  }

  /** NaN or an infinity, as a double. */
  public static double nonFinite(ParsedValue value) {
    return value == ParsedValue.SpecialValue.NAN
        ? Double.NaN
        : value == ParsedValue.SpecialValue.POSITIVE_INFINITY
            ? Double.POSITIVE_INFINITY
            : Double.NEGATIVE_INFINITY;
  }

  public static boolean isWhole(BigDecimal number) {
    return number.scale() <= 0 || number.stripTrailingZeros().scale() <= 0;
  }

  /** Avoids {@link BigDecimal#remainder}, which would compute every digit of 1e9999. */
  public static boolean isMultiple(BigDecimal number, BigDecimal divisor) {
    int shift = divisor.scale() - number.scale();
    if (-shift >= number.precision()) {
      return number.signum() == 0;
    }
    BigInteger modulus = divisor.unscaledValue().multiply(BigInteger.TEN.pow(Math.max(0, -shift)));
    BigInteger factor = BigInteger.TEN.modPow(BigInteger.valueOf(Math.max(0, shift)), modulus);
    return number.unscaledValue().multiply(factor).mod(modulus).signum() == 0;
  }

  /** The number without trailing zeros and without an exponent, as results show it. */
  public static BigDecimal tidy(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  public static ParsedValue limited(BigDecimal number) {
    return number.precision() > MAX_DIGITS || Math.abs((long) number.scale()) > 9999 + MAX_DIGITS
        ? ParsedValue.SpecialValue.OVERSIZED
        : new ParsedValue.ExactValue(number);
  }

  private static double plainDigits(String text) {
    int start = text.startsWith("-") ? 1 : 0;
    int point = -1;
    long digits = 0;
    if (text.length() - start > SAFE_DIGITS) {
      return Double.NaN;
    }
    for (int i = start; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next >= '0' && next <= '9') {
        digits = digits * 10 + (next - '0');
      } else if (next == '.' && point < 0) {
        point = i;
      } else {
        return Double.NaN;
      }
    }
    if (text.length() - start == (point < 0 ? 0 : 1)) {
      return Double.NaN;
    }
    return (double) (start == 0 ? digits : -digits)
        / POWERS[point < 0 ? 0 : text.length() - point - 1];
  }

  /** Reads ASCII digits with an optional sign, point and exponent, or NaN, or an infinity. */
  public static ParsedValue read(String text) {
    int start = skipSign(text, 0);
    int end = skipDigits(text, start);
    int digits = end - start;
    if (text.startsWith(".", end)) {
      end = skipDigits(text, end + 1);
      digits = end - start - 1;
    }
    if (digits == 0) {
      return word(text, start);
    }
    int exponentDigits = 0;
    if (text.regionMatches(true, end, "e", 0, 1)) {
      int exponent = skipSign(text, end + 1);
      end = skipDigits(text, exponent);
      if (end == exponent) {
        return ParsedValue.SpecialValue.MALFORMED;
      }
      while (text.startsWith("0", exponent)) {
        exponent++;
      }
      exponentDigits = end - exponent;
    }
    if (end < text.length()) {
      return ParsedValue.SpecialValue.MALFORMED;
    }
    return digits > MAX_DIGITS || exponentDigits > MAX_EXPONENT_DIGITS
        ? ParsedValue.SpecialValue.OVERSIZED
        : new ParsedValue.ExactValue(new BigDecimal(text));
  }

  private static ParsedValue word(String text, int afterSign) {
    return switch (text.substring(afterSign).toLowerCase(Locale.ROOT)) {
      case "nan" -> ParsedValue.SpecialValue.NAN;
      case "inf", "infinity" ->
          text.startsWith("-")
              ? ParsedValue.SpecialValue.NEGATIVE_INFINITY
              : ParsedValue.SpecialValue.POSITIVE_INFINITY;
      default -> ParsedValue.SpecialValue.MALFORMED;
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
