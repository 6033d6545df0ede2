package dev.penstock.quality.internal.csv;

import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.rows.Header;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.Limits;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one file. */
public final class CsvFile {
  private static final int SAMPLE_CHARS = 1_000_000;

  private final String sample;
  private final Layout layout;
  private final LineReader lines;
  private final @Nullable Line names;

  /**
   * Reads up to the header, which is told by the {@code wanted} names. The caller closes {@code
   * text}.
   */
  public CsvFile(Reader text, List<String> wanted) throws IOException, InterruptedException {
    sample = sample(text);
    layout = Layout.detect(sample, wanted);
    PushbackReader whole = new PushbackReader(text, sample.length() + 1);
    whole.unread(sample.toCharArray());
    lines = new LineReader(whole, layout.separator(), Limits.COLUMNS);
    Line line = lines.next();
    while (line != null && (line.number() < layout.headerLine() || line.filled() == 0)) {
      line = lines.next();
    }
    names = line;
  }

  /** The header's names; none if the file has no text. */
  public List<String> names() {
    return names == null ? List.of() : names.texts().stream().map(String::strip).toList();
  }

  /** Reads the rows of a file that messages call {@code name}. */
  public void read(String name, Set<String> nulls, Batch batch)
      throws IOException, UnreadableDataException, InterruptedException {
    if (names == null) {
      return;
    }
    Header header = new Header("the header of " + name, names.texts(), batch.names(), false);
    List<Cells> cells = batch.top();
    BitSet numeric = new BitSet();
    IntStream.range(0, cells.size())
        .filter(i -> header.position(i) >= 0 && cells.get(i).column().type().isNumeric())
        .forEach(i -> numeric.set(header.position(i)));
    UnaryOperator<String> numbers = DecimalCommas.reading(sample, layout, numeric);
    List<@Nullable String> fallbacks = batch.fallbacks();
    boolean padded = isPadded(names);
    for (Line line = lines.next(); line != null; line = lines.next()) {
      if (!isRow(line, names)) {
        continue;
      }
      for (int i = 0; i < cells.size(); i++) {
        int position = header.position(i);
        String text =
            position < 0 ? fallbacks.get(i) : cell(line.fields().get(position), nulls, padded);
        if ("".equals(text) && names.allQuoted() && line.allQuoted()) {
          cells.get(i).doubtful().set(batch.size());
        }
        cells
            .get(i)
            .add(
                text != null && position >= 0 && numeric.get(position)
                    ? numbers.apply(text)
                    : text);
      }
      batch.describeRow(line.length(), line.isEmpty());
      batch.endRow();
    }
    batch.endPart(header.gaps());
  }

  private static @Nullable String cell(@Nullable String field, Set<String> nulls, boolean padded) {
    if (field == null || (!padded && nulls.isEmpty())) {
      return field;
    }
    String bare = field.strip();
    if (nulls.contains(bare) || (padded && bare.isEmpty() && !field.isEmpty())) {
      return null;
    }
    if (padded && field.startsWith(" \"") && bare.length() > 1 && bare.endsWith("\"")) {
      return bare.substring(1, bare.length() - 1).replace("\"\"", "\"");
    }
    return padded ? bare : field;
  }

  private static String sample(Reader text) throws IOException {
    StringBuilder start = new StringBuilder();
    char[] chunk = new char[8192];
    int length;
    while (start.length() < SAMPLE_CHARS && (length = text.read(chunk)) >= 0) {
      start.append(chunk, 0, length);
    }
    return start.toString();
  }

  /** In a file written as "a, b, c" the space belongs to the separator. */
  private static boolean isPadded(Line names) {
    return names.width() > 1
        && IntStream.range(1, names.width()).allMatch(i -> names.text(i).startsWith(" "));
  }

  private static boolean isRow(Line line, Line names) throws IOException {
    if (line.width() != names.width()) {
      if (line.filled() == 0) {
        return false;
      }
      throw new IOException(
          "line %s has %s %s where the header has %s; give every row all its fields, and quote those that hold the separator"
              .formatted(
                  line.number(),
                  line.width(),
                  line.width() == 1 ? "field" : "fields",
                  names.width()));
    }
    if (names.width() > 1 && repeats(line, names)) {
      throw new IOException(
          "line " + line.number() + " repeats the header, as if files were joined; remove it");
    }
    return true;
  }

  // A joined file keeps its byte order mark, in front of its first name.
  private static boolean repeats(Line line, Line names) {
    for (int i = 1; i < line.width(); i++) {
      if (!line.text(i).equals(names.text(i))) {
        return false;
      }
    }
    return Header.fold(line.text(0)).equals(Header.fold(names.text(0)));
  }
}
