package dev.penstock.quality.internal.csv;

import dev.penstock.quality.internal.value.Limits;
import java.io.IOException;
import java.io.StringReader;
import java.util.BitSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Numbers as spreadsheets save them in much of the world: {@code 1,5} between semicolons. */
public final class DecimalCommas {
  private static final Pattern COMMA = Pattern.compile("\\s*[+-]?\\d*,\\d+([eE][+-]?\\d+)?\\s*");
  private static final Pattern POINT = Pattern.compile("\\s*[+-]?\\d*\\.\\d+([eE][+-]?\\d+)?\\s*");
  private static final Pattern GROUPED = Pattern.compile("\\s*[+-]?[1-9]\\d{0,2}[,.]\\d{3}\\s*");

  private DecimalCommas() {}

  public static boolean hasOne(String text) {
    return COMMA.matcher(text).matches();
  }

  /**
   * How to read the numeric fields, as the start of the file shows it. A sign counts as decimal
   * once a number has it where it cannot separate thousands. Points need that proof only between
   * semicolons.
   */
  static UnaryOperator<String> reading(String sample, Layout layout, BitSet numeric)
      throws InterruptedException {
    if (layout.separator() == ',' || numeric.isEmpty()) {
      return text -> text;
    }
    LineReader lines = new LineReader(new StringReader(sample), layout.separator(), Limits.COLUMNS);
    boolean proven = false;
    try {
      for (Line line = lines.next(); line != null; line = lines.next()) {
        for (int i = numeric.nextSetBit(0);
            line.number() > layout.headerLine() && i >= 0 && i < line.width();
            i = numeric.nextSetBit(i + 1)) {
          if (POINT.matcher(line.text(i)).matches() && !GROUPED.matcher(line.text(i)).matches()) {
            return text -> text;
          }
          proven = proven || (hasOne(line.text(i)) && !GROUPED.matcher(line.text(i)).matches());
        }
      }
    } catch (IOException e) {
      // The sample ends here. A real fault recurs in the full pass.
    }
    if (proven) {
      return DecimalCommas::swap;
    }
    return text ->
        layout.separator() == ';' && text.contains(".") && GROUPED.matcher(text).matches()
            ? swap(text)
            : text;
  }

  /** A point becomes a comma in turn, so that {@code 1.234} is refused and not misread. */
  private static String swap(String text) {
    return text.indexOf('.') >= 0 ? text.replace('.', ',') : text.replace(',', '.');
  }
}
