package dev.penstock.quality.internal.csv;

import dev.penstock.quality.internal.rows.Row;
import dev.penstock.quality.internal.rows.RowSink;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one file. */
final class CsvFile {
  private static final int SAMPLE_CHARS = 1_000_000;

  private final String name;
  private final List<String> columns;
  private final Set<String> nulls;

  CsvFile(String name, List<String> columns, Set<String> nulls) {
    this.name = name;
    this.columns = columns;
    this.nulls = nulls;
  }

  /** Announces the file to {@code sink} as {@code part}. The caller closes {@code text}. */
  void read(Reader text, String part, RowSink sink) throws IOException, InterruptedException {
    String start = sample(text);
    Layout layout = Layout.detect(start, columns);
    PushbackReader whole = new PushbackReader(text, start.length() + 1);
    whole.unread(start.toCharArray());
    LineReader lines = new LineReader(whole, layout.separator(), LineReader.MAX_COLUMNS);
    Line names = lines.next();
    while (names != null && (names.number() < layout.headerLine() || names.filled() == 0)) {
      names = lines.next();
    }
    if (names == null) {
      return;
    }
    Header header = new Header(name, names, columns);
    boolean padded = isPadded(names);
    sink.begin(part, header.gaps());
    for (Line line = lines.next(); line != null; line = lines.next()) {
      if (isRow(line, names)) {
        sink.accept(new CsvRow(line, header, nulls, padded, names.allQuoted()));
      }
    }
  }

  private static String sample(Reader text) throws IOException {
    StringBuilder start = new StringBuilder();
    char[] chunk = new char[8192];
    int length;
    while (start.length() < SAMPLE_CHARS && (length = text.read(chunk)) >= 0) {
      start.append(chunk, 0, length);
    }
    return start.substring(!start.isEmpty() && start.charAt(0) == '\uFEFF' ? 1 : 0);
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

  private record CsvRow(
      Line line, Header header, Set<String> nulls, boolean padded, boolean quotedHeader)
      implements Row {
    @Override
    public @Nullable String text(int column) {
      int position = header.position(column);
      String field = position < 0 ? null : line.fields().get(position);
      if (field == null) {
        return null;
      }
      String bare = field.strip();
      if (nulls.contains(bare) || (padded && bare.isEmpty() && !field.isEmpty())) {
        return null;
      }
      return padded ? bare : field;
    }

    @Override
    public boolean mayBeNull(int column) {
      return quotedHeader && line.allQuoted() && "".equals(text(column));
    }

    @Override
    public boolean isBlank() {
      return line.isEmpty();
    }
  }
}
