package dev.penstock.quality.internal.csv;

import dev.penstock.quality.internal.value.Limits;
import java.io.IOException;
import java.io.StringReader;
import java.util.BitSet;
import java.util.regex.Pattern;

/** Numbers as spreadsheets save them in much of the world: {@code 1,5} between semicolons. */
public final class DecimalCommas {
  private static final Pattern COMMA = Pattern.compile("\\s*[+-]?\\d*,\\d+([eE][+-]?\\d+)?\\s*");
  private static final Pattern POINT = Pattern.compile("\\s*[+-]?\\d*\\.\\d+([eE][+-]?\\d+)?\\s*");
  private static final Pattern GROUPED = Pattern.compile("\\s*[+-]?[1-9]\\d{0,2},\\d{3}\\s*");

  private DecimalCommas() {}

  public static boolean hasOne(String text) {
    return COMMA.matcher(text).matches();
  }

  /**
   * Whether the numeric fields at the start of a file leave no doubt: none has a decimal point, and
   * one has a comma that cannot separate thousands.
   */
  static boolean areUsed(String sample, Layout layout, BitSet numeric) throws InterruptedException {
    if (layout.separator() == ',' || numeric.isEmpty()) {
      return false;
    }
    LineReader lines = new LineReader(new StringReader(sample), layout.separator(), Limits.COLUMNS);
    boolean proven = false;
    try {
      for (Line line = lines.next(); line != null; line = lines.next()) {
        for (int i = numeric.nextSetBit(0);
            line.number() > layout.headerLine() && i >= 0 && i < line.width();
            i = numeric.nextSetBit(i + 1)) {
          if (POINT.matcher(line.text(i)).matches()) {
            return false;
          }
          proven = proven || (hasOne(line.text(i)) && !GROUPED.matcher(line.text(i)).matches());
        }
      }
    } catch (IOException e) {
      // The sample ends here. A real fault recurs in the full pass.
    }
    return proven;
  }

  /** A point becomes a comma in turn, so that {@code 1.234} is refused and not misread. */
  static String swap(String text) {
    return text.indexOf('.') >= 0 ? text.replace('.', ',') : text.replace(',', '.');
  }
}
