package dev.penstock.quality.internal.csv;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Finds the header where no names are known. A line is passed over as a title only on evidence,
 * since a header that is mistaken for one would cost the first row as well.
 */
final class HeaderByShape {
  /** More lines of details than this, such as "Made by,Ann", count as a table of their own. */
  private static final int MAX_DETAILS = 10;

  private final LeadingLines leading;
  private final List<CsvLine> lines;

  HeaderByShape(LeadingLines leading) {
    this.leading = leading;
    lines = leading.lines();
  }

  /** The header's index among the lines. Throws if two lines could be it. */
  int find() throws IOException {
    OptionalInt partial = ofFullWidth().filter(i -> lines.get(i).textCount() > 1).findFirst();
    List<Integer> used = usedColumns();
    int full =
        ofFullWidth()
            .filter(i -> used.stream().allMatch(lines.get(i)::hasText))
            .findFirst()
            .orElse(partial.orElse(0));
    if (full == 0) {
      // Above a narrow table, a title with a comma in it is as full as the header.
      if (lines.size() > 2
          && leading.followsEmptyRow(1)
          && leading.isAllText(1)
          && leading.headsValues(1)) {
        throw ambiguous(0, 1);
      }
      return 0;
    }
    if (isBelowTitles(full)) {
      return full;
    }
    boolean couldBeHeader = leading.isAllText(full) && leading.headsValues(full);
    int rival = partial.orElse(full);
    if (rival < full && !couldBeHeader && (rival == 0 || isBelowTitles(rival))) {
      // The header leaves a column unnamed.
      return rival;
    }
    CsvLine first = lines.get(0);
    boolean fewAreSplit = first.width() == 1 && 2 * leading.blockLength() <= lines.size();
    if (fewAreSplit || (first.width() != leading.width() && !leading.isAllText(full))) {
      // If some rows do not fit this header, reading the file reports them.
      return 0;
    }
    throw ambiguous(rival < full ? rival : 0, full);
  }

  private IntStream ofFullWidth() {
    return IntStream.range(0, lines.size()).filter(i -> lines.get(i).width() == leading.width());
  }

  /**
   * The columns that hold any text, but for the first, where a data frame puts its unnamed index.
   */
  private List<Integer> usedColumns() {
    return IntStream.range(1, leading.width())
        .filter(column -> ofFullWidth().anyMatch(i -> lines.get(i).hasText(column)))
        .boxed()
        .toList();
  }

  private boolean isBelowTitles(int index) {
    CsvLine line = lines.get(index);
    List<CsvLine> above = lines.subList(0, index);
    int filled = line.textCount();
    if (above.stream().anyMatch(title -> title.textCount() >= filled)) {
      return false;
    }
    if (leading.followsEmptyRow(index)) {
      // Columns may be named after years, as in "country,2025,2026".
      return leading.isAllText(index)
          ? !couldFollowTable(index)
          : above.stream().allMatch(title -> title.textCount() == 1)
              && namesPeriods(leading, index);
    }
    // Padding is no evidence, since "name," may be a header that leaves a column unnamed.
    return leading.isAllText(index)
        && above.stream().noneMatch(title -> title.width() == line.width() && title.textCount() > 1)
        && leading.headsValues(index);
  }

  /** Whether the line may start notes or a summary below a table, and so be no header. */
  private boolean couldFollowTable(int index) {
    List<CsvLine> details =
        lines.subList(0, index).stream().filter(it -> it.textCount() > 1).toList();
    if (details.size() < 2) {
      return false;
    }
    return details.size() > MAX_DETAILS
        || !leading.headsValues(index)
        || IntStream.range(0, details.get(0).width()).anyMatch(i -> headsNumbers(details, i));
  }

  private static boolean headsNumbers(List<CsvLine> block, int column) {
    return block.size() > 2
        && !LeadingLines.isValue(block.get(0).text(column))
        && block.stream()
            .skip(1)
            .allMatch(row -> column < row.width() && LeadingLines.isNumber(row.text(column)));
  }

  /** Whether the line is so like a row that the file seems to have no header. */
  static boolean isRow(LeadingLines leading, int index) {
    CsvLine line = leading.lines().get(index);
    // A data frame with no names numbers its columns.
    int unnamed = line.hasText(0) ? 0 : 1;
    boolean numbered =
        IntStream.range(unnamed, line.width())
            .allMatch(i -> line.text(i).equals(String.valueOf(i - unnamed)));
    return !leading.isAllText(index)
        && !leading.headsValues(index)
        && !numbered
        && !namesPeriods(leading, index);
  }

  /**
   * Whether a line names columns after years or dates. It does not if more such values lie below.
   */
  private static boolean namesPeriods(LeadingLines leading, int index) {
    CsvLine line = leading.lines().get(index);
    List<CsvLine> below = leading.below(index);
    List<Integer> values =
        IntStream.range(0, line.width())
            .filter(i -> LeadingLines.isValue(line.text(i)))
            .boxed()
            .toList();
    return values.size() > 1
        && !LeadingLines.isValue(line.text(0))
        && values.stream().allMatch(i -> isPeriod(line.text(i)))
        && values.stream()
            .noneMatch(
                i ->
                    2 * below.stream().filter(row -> isPeriod(row.text(i))).count() > below.size());
  }

  private static boolean isPeriod(String field) {
    return field.strip().matches("(19|20)\\d\\d") || DateSpellings.isDate(field);
  }

  private IOException ambiguous(int upper, int lower) {
    return new IOException(
        "line %s and line %s could each be the header; remove the lines above the header, give every column a name, or quote the fields that hold %s"
            .formatted(
                lines.get(upper).number(),
                lines.get(lower).number(),
                leading.separator() == '\t' ? "a tab" : "'" + leading.separator() + "'"));
  }
}
