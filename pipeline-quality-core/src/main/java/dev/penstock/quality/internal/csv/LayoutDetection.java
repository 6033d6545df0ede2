package dev.penstock.quality.internal.csv;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.quality.internal.value.TextLimits;
import dev.penstock.runtime.internal.model.quality.CsvLayout;
import dev.penstock.runtime.internal.model.quality.CsvLayout.CsvNotation;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Works out a file's {@link CsvLayout} from its start, and from the columns that are wanted. */
final class LayoutDetection {
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"?");

  private final String sample;
  private final char separator;
  private final CsvLine header;
  private final Map<Integer, DataColumn> columns = new TreeMap<>();
  private final List<Integer> numeric = new ArrayList<>();
  private final Map<Integer, DateSpellings> dates = new HashMap<>();
  private final DecimalCommas decimals;

  private LayoutDetection(String sample, char separator, CsvLine header, List<DataColumn> wanted) {
    this.sample = sample;
    this.separator = separator;
    this.header = header;
    decimals = new DecimalCommas(separator);
    HeaderIndex positions =
        new HeaderIndex("", header.texts(), wanted.stream().map(DataColumn::name).toList(), false);
    for (int i = 0; i < wanted.size(); i++) {
      if (positions.position(i) >= 0) {
        columns.putIfAbsent(positions.position(i), wanted.get(i));
      }
    }
    columns.forEach(
        (position, column) -> {
          if (column.type().isNumeric()) {
            numeric.add(position);
          } else if (takesAnySpelling(column)) {
            dates.put(position, new DateSpellings());
          }
        });
  }

  static CsvLayout of(
      String sample, HeaderSearch.HeaderLine found, List<DataColumn> wanted, NullSpellings nulls)
      throws InterruptedException {
    char separator = found.leading().separator();
    if (found.header().isEmpty()) {
      return new CsvLayout(
          String.valueOf(separator), found.leading().firstLine(), false, List.of());
    }
    LayoutDetection detection =
        new LayoutDetection(sample, separator, found.header().get(), wanted);
    detection.study(nulls);
    return detection.layout();
  }

  private static boolean takesAnySpelling(DataColumn column) {
    return (column.type() == LogicalType.DATE || column.type() == LogicalType.TIMESTAMP)
        && column.spelling().format().isEmpty()
        && !column.spelling().isoStated();
  }

  private void study(NullSpellings nulls) throws InterruptedException {
    CsvLineReader lines =
        new CsvLineReader(new StringReader(sample), separator, TextLimits.COLUMNS);
    try {
      CsvLine line;
      while (!(dates.isEmpty() && (numeric.isEmpty() || decimals.isSettled()))
          && (line = lines.next()) != null) {
        if (line.number() > header.number() && line.width() == header.width()) {
          observe(line, nulls);
        }
      }
    } catch (IOException e) {
      // The sample ends here. A real fault recurs in the full pass.
    }
  }

  private void observe(CsvLine row, NullSpellings nulls) {
    for (int position : numeric) {
      if (!nulls.matches(row.text(position))) {
        decimals.observe(row.text(position));
      }
    }
    dates.forEach(
        (position, spellings) -> {
          if (!nulls.matches(row.text(position))) {
            spellings.observe(row.text(position));
          }
        });
  }

  private CsvLayout layout() {
    List<CsvLayout.CsvColumn> notable = new ArrayList<>();
    columns.forEach(
        (position, column) -> {
          DateSpellings spellings = dates.get(position);
          CsvNotation notation =
              spellings != null
                  ? spellings.notation()
                  : column.type().isNumeric() ? decimals.notation() : CsvNotation.PLAIN;
          if (notation != CsvNotation.PLAIN
              || !column.name().equals(header.text(position).strip())) {
            notable.add(new CsvLayout.CsvColumn(position, column.name(), notation));
          }
        });
    return new CsvLayout(String.valueOf(separator), header.number(), isPadded(), notable);
  }

  /** The parser drops the space before a quote, so this looks at the header as it is written. */
  private boolean isPadded() {
    String written = sample.lines().skip(header.number() - 1).findFirst().orElse("");
    String[] fields =
        QUOTED.matcher(written).replaceAll("q").split(Pattern.quote(String.valueOf(separator)), 0);
    return fields.length > 1 && List.of(fields).stream().skip(1).allMatch(it -> it.startsWith(" "));
  }
}
