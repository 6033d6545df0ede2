package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.csv.DateSpellings;
import dev.penstock.quality.internal.measure.CountNote;
import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.RowBatch;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts the rows in which a column breaks a demand. */
public final class ViolationTally implements MetricTally {
  private static final Pattern OTHER_DATE =
      Pattern.compile("(?!\\d{4}-\\d\\d-\\d\\d)\\w{1,9}[./ -] ?\\w{1,9}[./, -] ?\\d{1,4}.*|\\d{8}");

  private final DataMetric.BadValues metric;
  private final ColumnScan scan;
  private final boolean countsNulls;
  private final boolean readsNumbers;
  private final BitSet marks = new BitSet();
  private final RowCounter hits = new RowCounter();
  private final RowCounter doubtful = new RowCounter();
  private final RowCounter oversized = new RowCounter();
  private long onBlanks;
  private long emptyStrings;
  private boolean mistyped;
  private String hint = "";
  private @Nullable MetricValue ruledOut;
  private boolean applies;
  private long hitsBeforePart;
  private long onBlanksBeforePart;
  private long runaway = -1;

  public ViolationTally(DataMetric.BadValues metric) {
    this.metric = metric;
    scan = ColumnScan.of(metric);
    countsNulls = metric.demands().contains(new ValueRule.NotNull());
    readsNumbers = !countsNulls && !metric.isOptional();
  }

  @Override
  public void accept(RowBatch batch) throws InterruptedException {
    CellVector cells = batch.cells(metric.column());
    if (runaway >= 0) {
      return;
    }
    marks.clear();
    try {
      scan.mark(cells, marks);
    } catch (PatternScan.RunawayException e) {
      runaway = batch.ordinal(e.row());
      return;
    }
    for (int i = marks.nextSetBit(0); i >= 0; i = marks.nextSetBit(i + 1)) {
      if (hits.add(batch.ordinal(cells.row(i))) && batch.blanks().get(cells.row(i))) {
        onBlanks++;
      }
      explain(cells, i);
    }
    for (int i = cells.doubtful().nextSetBit(0);
        countsNulls && i >= 0;
        i = cells.doubtful().nextSetBit(i + 1)) {
      if (!marks.get(i)) {
        doubtful.add(batch.ordinal(i));
      }
    }
    for (int i = 0; readsNumbers && cells.has(CellVector.OVERSIZED) && i < cells.size(); i++) {
      if (cells.state(i) == CellVector.OVERSIZED) {
        oversized.add(batch.ordinal(cells.row(i)));
      }
    }
  }

  private void explain(CellVector cells, int index) {
    byte state = cells.state(index);
    mistyped |=
        state == CellVector.MALFORMED
            || (state == CellVector.DOUBLE && Double.isNaN(cells.number(index)));
    if (state == CellVector.MALFORMED && !countsNulls && cells.raw(index) instanceof String text) {
      emptyStrings += text.isEmpty() ? 1 : 0;
      if (hits.count() <= MatchedRows.MAX_SHOWN && hint.isEmpty()) {
        hint = hint(cells.column(), text.strip());
      }
    }
  }

  private static String hint(DataColumn column, String text) {
    if (text.matches("(?i)na|n/a|null|none|\\\\N")) {
      return "; if that is how the data spells null, say so with null_values or --null";
    }
    if (column.type().isNumeric() && text.matches("[+-]?[\\d.]*,[\\d,.]+")) {
      return "; a sign as in 1,500 or 1.500 counts as decimal only where a file leaves no doubt, and digits must not be grouped";
    }
    if (column.type().isNumeric() && text.matches("(?s).*\\p{Nd}.*")) {
      return "; write it with the digits 0 to 9 and a leading hyphen for minus, and with no grouping, unit or other text";
    }
    if (column.type().isTemporal()
        && column.spelling().format().isEmpty()
        && DateSpellings.needsOrder(text)) {
      return "; such a date is ambiguous, since the day or the month may come first, so give the property a format such as dd/MM/yyyy or MM/dd/yyyy";
    }
    if (column.type().isTemporal() && text.matches("\\d{5}([.,]\\d+)?")) {
      return "; it looks like a spreadsheet's serial number, so format the column as a date before saving";
    }
    return column.type().isTemporal()
            && column.spelling().format().isEmpty()
            && OTHER_DATE.matcher(text).matches()
        ? "; for another spelling, give the property a format such as dd.MM.yyyy"
        : "";
  }

  @Override
  public void partEnded(Map<String, ColumnGap> gaps) {
    ColumnGap gap = gaps.get(metric.column().name());
    if (metric.isOptional() && gap != null) {
      hits.truncate(hitsBeforePart);
      onBlanks = onBlanksBeforePart;
      ruledOut = gap.kind() == ColumnGap.Kind.ABSENT ? ruledOut : new MetricValue.NoColumn(gap);
    }
    applies |= gap == null;
    hitsBeforePart = hits.count();
    onBlanksBeforePart = onBlanks;
  }

  @Override
  public void finish(RowBatch batch, Map<DataMetric, MetricValue> measures) {
    measures.put(metric, ruledOut == null ? measure(batch) : ruledOut);
  }

  private MetricValue measure(RowBatch batch) {
    if (metric.isOptional() && !applies) {
      return new MetricValue.NoColumn(
          new ColumnGap(ColumnGap.Kind.ABSENT, "the data has no column " + metric.column().name()));
    }
    if (runaway >= 0) {
      return new MetricValue.NotMeasured(
          PatternScan.cause(
              batch.isOrdered()
                  ? " at " + new MatchedRows(1, List.of(batch.rowNumber(runaway))).describe()
                  : ""));
    }
    if (oversized.count() > 0) {
      return oversized.oversized(metric.column().path(), batch);
    }

    CountNote note = new CountNote(emptyStrings, hint);
    return new MetricValue.RowCounts(
        hits.hits(batch), MatchedRows.NONE, doubtful.hits(batch), onBlanks, mistyped, note);
  }
}
