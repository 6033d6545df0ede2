package dev.penstock.quality.internal.csv;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.rows.HeaderIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds a file's separator and header in its first lines. */
final class HeaderSearch {
  /** If two separators fit equally well, the earlier wins, since it is rarer inside values. */
  private static final String SEPARATORS = "\t;|,";

  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)sep=([^\"\\r\\n])[\\r\\n]");

  /**
   * The header that was found, with the lines as its separator splits them.
   *
   * @param index the header's among the leading lines, of which there are none if the file is empty
   */
  record HeaderLine(LeadingLines leading, int index) {
    Optional<CsvLine> header() {
      return leading.lines().stream().skip(index).findFirst();
    }

    int width() {
      return header().map(CsvLine::width).orElse(0);
    }
  }

  private record HeaderMatch(HeaderLine found, CsvLine line, long matches) {}

  private final List<LeadingLines> bySeparator = new ArrayList<>();
  private final char usual;

  /** If the file has only one column, its name decides the separator. */
  HeaderSearch(String sample, String file) throws InterruptedException {
    Matcher hint = EXCEL_HINT.matcher(sample);
    boolean hinted = hint.lookingAt();
    String separators = hinted ? sample.substring(4, 5) : SEPARATORS;
    for (int i = 0; i < separators.length(); i++) {
      bySeparator.add(new LeadingLines(sample, separators.charAt(i), hinted ? 2 : 1));
    }
    boolean tabs = file.toLowerCase(Locale.ROOT).matches("(?s).*\\.tsv(\\.\\w+)?");
    usual = hinted ? separators.charAt(0) : tabs ? '\t' : ',';
  }

  /** Takes as the header the line that names most of {@code columns}, or else goes by shape. */
  HeaderLine find(List<String> columns) throws IOException {
    Optional<HeaderLine> named = byNames(columns);
    return named.isPresent() ? orOneColumn(requireOnlyTitlesAbove(named.get())) : byShape();
  }

  /** Takes the first line as the header, with the separator that splits it into most fields. */
  HeaderLine first() {
    return orOneColumn(
        bySeparator.stream()
            .map(leading -> new HeaderLine(leading, 0))
            .max(comparingInt(HeaderLine::width))
            .orElseThrow());
  }

  private Optional<HeaderLine> byNames(List<String> columns) {
    Set<String> wanted = columns.stream().map(HeaderIndex::fold).collect(toSet());
    return bySeparator.stream()
        .flatMap(
            leading ->
                IntStream.range(0, wanted.isEmpty() ? 0 : leading.lines().size())
                    .mapToObj(i -> candidate(leading, i, wanted)))
        .filter(candidate -> candidate.matches() > 0)
        .min(
            Comparator.<HeaderMatch>comparingLong(candidate -> -candidate.matches())
                .thenComparingLong(candidate -> candidate.line().number())
                .thenComparingInt(candidate -> -candidate.line().width()))
        .map(HeaderMatch::found);
  }

  private static HeaderMatch candidate(LeadingLines leading, int index, Set<String> wanted) {
    CsvLine line = leading.lines().get(index);
    return new HeaderMatch(
        new HeaderLine(leading, index),
        line,
        line.texts().stream().map(HeaderIndex::fold).filter(wanted::contains).distinct().count());
  }

  private HeaderLine byShape() throws IOException {
    LeadingLines best =
        bySeparator.stream()
            .min(Comparator.comparingLong(leading -> -leading.height()))
            .orElseThrow();
    int index = new HeaderByShape(best).find();
    if (index > 0 || best.lines().isEmpty() || best.lines().get(0).width() > 1) {
      return orOneColumn(new HeaderLine(best, index));
    }
    // The first line is the header, and may have a separator that the rows do not keep to.
    return first();
  }

  /**
   * Chooses a separator for a header of one name, below which Excel leaves {@code 1,5} unquoted.
   */
  private HeaderLine orOneColumn(HeaderLine found) {
    if (found.width() > 1) {
      return found;
    }
    List<CsvLine> rows = found.leading().lines().stream().skip(found.index() + 1L).toList();
    String own = String.valueOf(found.leading().separator());
    List<String> withCommas =
        rows.stream()
            .map(row -> String.join(own, row.texts()))
            .filter(text -> text.contains(","))
            .toList();
    boolean decimals =
        usual == ','
            && !withCommas.isEmpty()
            && withCommas.stream().allMatch(DecimalCommas::hasOne);
    return bySeparator.stream()
        .filter(leading -> leading.separator() == (decimals ? ';' : usual))
        .map(leading -> new HeaderLine(leading, found.index()))
        .filter(
            other ->
                other.header().map(CsvLine::number).equals(found.header().map(CsvLine::number)))
        .findFirst()
        .orElse(found);
  }

  private static HeaderLine requireOnlyTitlesAbove(HeaderLine found) throws IOException {
    CsvLine header = found.header().orElseThrow();
    for (CsvLine line : found.leading().lines().subList(0, found.index())) {
      if (line.textCount() >= header.textCount()) {
        throw new IOException(
            "line %s looks like the header, but line %s above it is as full as a row; put the header first"
                .formatted(header.number(), line.number()));
      }
    }
    return found;
  }
}
