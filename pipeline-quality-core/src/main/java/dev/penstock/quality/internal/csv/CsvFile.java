package dev.penstock.quality.internal.csv;

import dev.penstock.quality.internal.csv.HeaderSearch.HeaderLine;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.quality.internal.value.TextLimits;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.model.quality.CsvLayout.CsvNotation;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Streams the rows of one delimited file, for drafts, checks, Spark and tests alike. Its failures
 * quote no cell. The caller closes the text.
 */
public final class CsvFile {
  private static final int SAMPLE_CHARS = 1_000_000;

  private final CsvLayout layout;
  private final NullSpellings nulls;
  private final CsvLineReader lines;
  private final @Nullable CsvLine names;
  private final CsvNotation[] notations;

  /** Reads up to the header of a file whose layout is known. */
  public CsvFile(Reader text, CsvLayout layout, NullSpellings nulls)
      throws IOException, InterruptedException {
    this.layout = layout;
    this.nulls = nulls;
    lines = new CsvLineReader(text, layout.separator().charAt(0), TextLimits.COLUMNS);
    CsvLine line = lines.next();
    while (line != null && (line.number() < layout.headerLine() || line.isBlank())) {
      line = lines.next();
    }
    names = line;
    notations = new CsvNotation[line == null ? 0 : line.width()];
    Arrays.fill(notations, CsvNotation.PLAIN);
    for (CsvLayout.CsvColumn column : layout.columns()) {
      if (column.position() >= notations.length) {
        throw new IOException("its header has changed since it was checked");
      }
      notations[column.position()] = column.notation();
    }
  }

  /**
   * Finds the layout, and reads up to the header.
   *
   * @param file its name
   * @param wanted the columns of a contract, which may be none
   */
  public static CsvFile detect(
      Reader text, String file, List<DataColumn> wanted, NullSpellings nulls)
      throws IOException, InterruptedException {
    String sample = sample(text);
    HeaderLine found =
        new HeaderSearch(wholeLines(sample), file)
            .find(wanted.stream().map(DataColumn::name).toList());
    return open(sample, text, found, wanted, nulls);
  }

  /** As {@link #detect}, for text that is known to start with its header. */
  public static CsvFile headerFirst(Reader text) throws IOException, InterruptedException {
    String sample = sample(text);
    HeaderLine found = new HeaderSearch(wholeLines(sample), "").first();
    return open(sample, text, found, List.of(), NullSpellings.NONE);
  }

  private static CsvFile open(
      String sample, Reader rest, HeaderLine found, List<DataColumn> wanted, NullSpellings nulls)
      throws IOException, InterruptedException {
    PushbackReader whole = new PushbackReader(rest, sample.length() + 1);
    whole.unread(sample.toCharArray());
    return new CsvFile(whole, LayoutDetection.of(wholeLines(sample), found, wanted, nulls), nulls);
  }

  /** Reads the column names for a draft. It refuses a first line that looks like a row of data. */
  public static List<String> header(Reader text, String file)
      throws IOException, InterruptedException {
    String sample = sample(text);
    HeaderLine found = new HeaderSearch(wholeLines(sample), file).find(List.of());
    if (found.header().isPresent() && HeaderByShape.isRow(found.leading(), found.index())) {
      throw new IOException(
          "line %s holds numbers or dates as a row does, so there seems to be no header; add a line that names the columns, or, if it is the header, write the contract by hand"
              .formatted(found.header().get().number()));
    }
    return open(sample, text, found, List.of(), NullSpellings.NONE).names();
  }

  public CsvLayout layout() {
    return layout;
  }

  /** The header's names, or the contract's for them; none if the file has no text. */
  public List<String> names() {
    if (names == null) {
      return List.of();
    }
    List<String> all = new ArrayList<>(names.texts().stream().map(String::strip).toList());
    layout.columns().forEach(column -> all.set(column.position(), column.name()));
    return all;
  }

  /** The next row, with a value for each of the {@link #names}, or null at the end. */
  public @Nullable List<@Nullable String> next() throws IOException, InterruptedException {
    CsvLine line = nextRow();
    if (line == null) {
      return null;
    }
    List<@Nullable String> row = new ArrayList<>(line.width());
    for (int i = 0; i < line.width(); i++) {
      row.add(cell(line, i));
    }
    return row;
  }

  /** Gives all rows to a batch. Messages call the file {@code name}. */
  public void read(String name, RowBatch batch)
      throws IOException, UnreadableDataException, InterruptedException {
    if (names == null) {
      return;
    }
    HeaderIndex header =
        new HeaderIndex("the header of " + name, names.texts(), batch.names(), false);
    List<CellVector> cells = batch.top();
    List<@Nullable String> fallbacks = batch.fallbacks();
    for (CsvLine line = nextRow(); line != null; line = nextRow()) {
      for (int i = 0; i < cells.size(); i++) {
        int position = header.position(i);
        String text = position < 0 ? fallbacks.get(i) : cell(line, position);
        if ("".equals(text) && names.allQuoted() && line.allQuoted()) {
          cells.get(i).doubtful().set(batch.size());
        }
        cells.get(i).add(text);
      }
      batch.describeRow(line.length(), line.width() == 1 && line.fields().get(0) == null);
      batch.endRow();
    }
    batch.endPart(header.gaps());
  }

  private @Nullable String cell(CsvLine line, int position) {
    String text = line.fields().get(position);
    if (text == null || nulls.matches(text)) {
      return null;
    }
    if (layout.padded() && !line.quoted().get(position)) {
      text = text.strip();
      if (text.isEmpty()) {
        return null;
      }
    }
    return switch (notations[position]) {
      case PLAIN -> text;
      case DECIMAL_COMMA -> DecimalCommas.swap(text);
      case DOUBTFUL_POINT -> DecimalCommas.refuseDoubtful(text);
      case DATE, DAY_FIRST, MONTH_FIRST -> DateSpellings.toIso(text, notations[position]);
    };
  }

  private @Nullable CsvLine nextRow() throws IOException, InterruptedException {
    if (names == null) {
      return null;
    }
    CsvLine line = lines.next();
    while (line != null && isSpacing(line, names)) {
      line = lines.next();
    }
    if (line != null) {
      requireRow(line, names);
    }
    return line;
  }

  /**
   * Whether a line is no row. In a file of one column, an empty line is a null, and a line such as
   * {@code "",""} holds empty strings on purpose.
   */
  private static boolean isSpacing(CsvLine line, CsvLine names) {
    return line.isBlank()
        && (line.width() != names.width()
            || (names.width() > 1
                && (line.quoted().isEmpty() || (names.allQuoted() && line.allQuoted()))));
  }

  private static void requireRow(CsvLine line, CsvLine names) throws IOException {
    if (line.width() != names.width()) {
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
  }

  // Whether the line repeats the header. A joined file may keep its byte order mark there.
  private static boolean repeats(CsvLine line, CsvLine names) {
    for (int i = 1; i < line.width(); i++) {
      if (!line.text(i).equals(names.text(i))) {
        return false;
      }
    }
    return HeaderIndex.fold(line.text(0)).equals(HeaderIndex.fold(names.text(0)));
  }

  /** Drops a last line that the sample cuts short, as {@code 1.500} cut to {@code 1.5} misleads. */
  private static String wholeLines(String sample) {
    int end = Math.max(sample.lastIndexOf('\n'), sample.lastIndexOf('\r'));
    return sample.length() < SAMPLE_CHARS || end < 0 ? sample : sample.substring(0, end + 1);
  }

  private static String sample(Reader text) throws IOException {
    StringBuilder start = new StringBuilder();
    char[] chunk = new char[8192];
    int length;
    // The same file must give the same sample, however its bytes arrive.
    while (start.length() < SAMPLE_CHARS
        && (length = text.read(chunk, 0, Math.min(chunk.length, SAMPLE_CHARS - start.length())))
            >= 0) {
      start.append(chunk, 0, length);
    }
    return start.toString();
  }
}
