package dev.penstock.quality.internal.csv;

import dev.penstock.quality.internal.value.TextLimits;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The first lines of a file that have any text, as one separator splits them. */
final class LeadingLines {
  private static final int MAX_LINES = 50;
  private static final Pattern NUMBER = Pattern.compile("[+-]?[.,]?\\d[\\d.,]*+([eE][+-]?\\d++)?");

  private final char separator;
  private final int firstLine;
  private final List<CsvLine> lines = new ArrayList<>();
  private final BitSet afterEmptyRow = new BitSet();
  private int width;
  private int blockLength;
  private int end;

  LeadingLines(String sample, char separator, int firstLine) throws InterruptedException {
    this.separator = separator;
    this.firstLine = firstLine;
    CsvLineReader reader = new CsvLineReader(new StringReader(sample), separator, TextLimits.ROW);
    try {
      CsvLine line;
      while (lines.size() < MAX_LINES && (line = reader.next()) != null) {
        if (line.isBlank()) {
          afterEmptyRow.set(lines.size());
        } else if (line.number() >= firstLine) {
          lines.add(line);
        }
      }
    } catch (IOException e) {
      // The separator is wrong or the sample ends here. A real fault recurs in the full pass.
    }
    findLargestBlock();
  }

  private void findLargestBlock() {
    int length = 0;
    for (int i = 0; i < lines.size(); i++) {
      int own = lines.get(i).width();
      length = i > 0 && lines.get(i - 1).width() == own ? length + 1 : 1;
      // The lines of details above a short table may have more cells in all than the table.
      boolean belowDetails = length == 2 && own > width && followsEmptyRow(i - 1);
      if (own > 1 && (length * own > blockLength * width || belowDetails)) {
        blockLength = length;
        width = own;
        end = i + 1;
      }
    }
  }

  char separator() {
    return separator;
  }

  /** The number of the first line that may be the header. */
  int firstLine() {
    return firstLine;
  }

  List<CsvLine> lines() {
    return lines;
  }

  /** The width of the largest block of lines that are equally wide; 0 if no line is split. */
  int width() {
    return width;
  }

  /** The number of lines in the largest block. */
  int blockLength() {
    return blockLength;
  }

  /** The block's lines with those inside quotes, which a wrong separator would take for rows. */
  long height() {
    return blockLength
        + lines.subList(end - blockLength, end).stream()
            .flatMap(line -> line.texts().stream())
            .mapToLong(text -> text.lines().skip(1).count())
            .sum();
  }

  /** Whether an empty row is above the line, and none is below it as in a double-spaced file. */
  boolean followsEmptyRow(int index) {
    return afterEmptyRow.get(index) && (!afterEmptyRow.get(index + 1) || index + 1 == lines.size());
  }

  /** Whether the line holds no number and no date. */
  boolean isAllText(int index) {
    return lines.get(index).texts().stream().noneMatch(LeadingLines::isValue);
  }

  /** Whether the line has text above a column that is mostly numbers or dates. */
  boolean headsValues(int index) {
    CsvLine line = lines.get(index);
    List<CsvLine> below = below(index);
    return IntStream.range(0, line.width())
        .filter(i -> line.hasText(i) && !isValue(line.text(i)))
        .anyMatch(
            i -> 2 * below.stream().filter(row -> isValue(row.text(i))).count() > below.size());
  }

  /** The later lines that are as wide as this one. */
  List<CsvLine> below(int index) {
    int own = lines.get(index).width();
    return lines.stream().skip(index + 1L).filter(row -> row.width() == own).toList();
  }

  /** Whether the field is a number or a date. */
  static boolean isValue(String field) {
    return isNumber(field) || DateSpellings.isDate(field);
  }

  static boolean isNumber(String field) {
    return NUMBER.matcher(field.strip()).matches();
  }
}
