package dev.penstock.quality.internal.csv;

import dev.penstock.runtime.internal.model.quality.CsvLayout.CsvNotation;
import java.util.regex.Pattern;

/**
 * Numbers as spreadsheets save them in much of the world: {@code 1,5} between semicolons. An
 * instance gathers what the numbers at the start of a file show.
 */
public final class DecimalCommas {
  private static final Pattern COMMA = Pattern.compile("\\s*[+-]?\\d*,\\d+([eE][+-]?\\d+)?\\s*");
  private static final Pattern POINT = Pattern.compile("\\s*[+-]?\\d*\\.\\d+([eE][+-]?\\d+)?\\s*");
  private static final Pattern GROUPED = Pattern.compile("\\s*[+-]?[1-9]\\d{0,2}[,.]\\d{3}\\s*");

  private final char separator;
  private boolean commas;
  private boolean points;

  DecimalCommas(char separator) {
    this.separator = separator;
    points = separator == ',';
  }

  public static boolean hasOne(String text) {
    return COMMA.matcher(text).matches();
  }

  /** A comma or point counts as decimal once a number has it where it cannot separate thousands. */
  void observe(String text) {
    if (!points && !GROUPED.matcher(text).matches()) {
      points = POINT.matcher(text).matches();
      commas = commas || hasOne(text);
    }
  }

  /** Whether no further number can change the notation. */
  boolean isSettled() {
    return points;
  }

  /** A point is taken as decimal without proof, unless the separator is a semicolon. */
  CsvNotation notation() {
    if (points || (!commas && separator != ';')) {
      return CsvNotation.PLAIN;
    }
    return commas ? CsvNotation.DECIMAL_COMMA : CsvNotation.DOUBTFUL_POINT;
  }

  /** Swaps comma and point, so that {@code 1.234} is refused and not misread. */
  static String swap(String text) {
    return text.indexOf('.') >= 0 ? text.replace('.', ',') : text.replace(',', '.');
  }

  static String refuseDoubtful(String text) {
    return text.contains(".") && GROUPED.matcher(text).matches() ? swap(text) : text;
  }
}
