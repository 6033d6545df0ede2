package dev.penstock.cli.internal.terminal;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.SafeText;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Formats rows of text in aligned columns. */
public final class TextTable {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final List<List<String>> rows = new ArrayList<>();

  public TextTable(String... headings) {
    rows.add(List.of(headings));
  }

  /** Adds a row. An empty cell is shown as a dash. */
  public void add(Object... cells) {
    rows.add(Stream.of(cells).map(TextTable::text).toList());
  }

  /** Returns the table, or {@code whenEmpty} if it has no rows. */
  public String render(String whenEmpty) {
    if (rows.size() == 1) {
      return whenEmpty;
    }
    int[] widths = new int[rows.get(0).size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    return rows.stream().map(row -> line(row, widths)).collect(joining("\n"));
  }

  /** Renders the table, with a note if there may be more rows than {@code limit}. */
  public String render(String whenEmpty, int limit) {
    return render(whenEmpty)
        + (rows.size() > limit ? "\nThese are the latest " + limit + "; --limit shows more." : "");
  }

  private static String line(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      line.append(row.get(column))
          .append(" ".repeat(widths[column] - row.get(column).length() + 2));
    }
    return line.toString().stripTrailing();
  }

  private static String text(Object cell) {
    if (cell instanceof Optional<?> optional) {
      return optional.map(TextTable::text).orElse("-");
    }
    String text = cell instanceof Instant time ? TIME.format(time) : cell.toString();
    return text.isEmpty() ? "-" : SafeText.line(text);
  }
}
