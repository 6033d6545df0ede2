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
  private final Opening opening;
  private final List<Line> lines;

  HeaderByShape(Opening opening) {
    this.opening = opening;
    lines = opening.lines();
  }

  /** The header's index among the lines. Throws if two lines could be it. */
  int find() throws IOException {
    OptionalInt partial = ofFullWidth().filter(i -> lines.get(i).filled() > 1).findFirst();
    List<Integer> used = usedColumns();
    int full =
        ofFullWidth()
            .filter(i -> used.stream().allMatch(lines.get(i)::fills))
            .findFirst()
            .orElse(partial.orElse(0));
    if (full == 0) {
      // Above a narrow table, a title with a comma in it is as full as the header.
      if (lines.size() > 2 && opening.isSetOff(1) && opening.isAllText(1) && opening.standsOut(1)) {
        throw ambiguous(0, 1);
      }
      return 0;
    }
    if (isBelowTitles(full)) {
      return full;
    }
    boolean couldBeHeader = opening.isAllText(full) && opening.standsOut(full);
    int rival = partial.orElse(full);
    if (rival < full && !couldBeHeader && (rival == 0 || isBelowTitles(rival))) {
      // The header leaves a column unnamed.
      return rival;
    }
    Line first = lines.get(0);
    boolean fewAreSplit = first.width() == 1 && 2 * opening.run() <= lines.size();
    if (fewAreSplit || (first.width() != opening.width() && !opening.isAllText(full))) {
      // If rows do not fit this header, reading them says which.
      return 0;
    }
    throw ambiguous(rival < full ? rival : 0, full);
  }

  private IntStream ofFullWidth() {
    return IntStream.range(0, lines.size()).filter(i -> lines.get(i).width() == opening.width());
  }

  /** The first column is left out, since a data frame's index has no name. */
  private List<Integer> usedColumns() {
    return IntStream.range(1, opening.width())
        .filter(column -> ofFullWidth().anyMatch(i -> lines.get(i).fills(column)))
        .boxed()
        .toList();
  }

  private boolean isBelowTitles(int index) {
    Line line = lines.get(index);
    List<Line> above = lines.subList(0, index);
    int filled = line.filled();
    if (above.stream().anyMatch(title -> title.filled() >= filled)) {
      return false;
    }
    if (opening.isSetOff(index)) {
      // Columns may be named after years, as in "country,2025,2026".
      return opening.isAllText(index)
          || (above.stream().allMatch(title -> title.filled() == 1) && namesPeriods(line));
    }
    return opening.isAllText(index)
        && above.stream().noneMatch(title -> title.width() == line.width() && title.filled() > 1)
        && (opening.standsOut(index)
            || above.stream().allMatch(title -> title.width() == line.width()));
  }

  /** Whether the line is so like a row that the file seems to have no header. */
  static boolean isRow(Opening opening, int index) {
    Line line = opening.lines().get(index);
    // A data frame with no names numbers its columns.
    int unnamed = line.fills(0) ? 0 : 1;
    boolean numbered =
        IntStream.range(unnamed, line.width())
            .allMatch(i -> line.text(i).equals(String.valueOf(i - unnamed)));
    return !opening.isAllText(index)
        && !opening.standsOut(index)
        && !numbered
        && !namesPeriods(line);
  }

  private static boolean namesPeriods(Line line) {
    List<String> values =
        line.texts().stream().map(String::strip).filter(Opening::isValue).toList();
    return values.size() > 1
        && !Opening.isValue(line.text(0))
        && values.stream()
            .allMatch(text -> text.matches("(19|20)\\d\\d") || DateSpellings.isDate(text));
  }

  private IOException ambiguous(int upper, int lower) {
    return new IOException(
        "line %s and line %s could each be the header; remove the lines above the header, or quote the fields that hold %s"
            .formatted(
                lines.get(upper).number(),
                lines.get(lower).number(),
                opening.separator() == '\t' ? "a tab" : "'" + opening.separator() + "'"));
  }
}
