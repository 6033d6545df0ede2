package dev.penstock.quality.internal.stream;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.scan.ColumnScan;
import dev.penstock.quality.internal.scan.FigureTally;
import dev.penstock.quality.internal.scan.MetricTally;
import dev.penstock.quality.internal.scan.PatternScan;
import dev.penstock.quality.internal.scan.ViolationTally;
import dev.penstock.runtime.PipelineException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Screens and tallies the records, beans or maps of one output. The two are separate, since an
 * engine also drops good rows that came from the same record as a bad one. Keep one for the life of
 * a stream, and give it many rows at a time. It is for one thread.
 */
public final class StepScreen {
  /** The row rules, and after them the window rules that one cell could leave without a result. */
  private final List<StreamRules.RowRule> rules;

  private final int rowRules;
  private final List<ColumnScan> scans;
  private final List<DataMetric> metrics;
  private final RowLanes screened;
  private final RowLanes tallied;
  private final BitSet marks = new BitSet();
  private final RowBatch noRows = new RowBatch(List.of(), batch -> {});
  private final Map<Integer, MetricTally> tallies = new HashMap<>();
  private SortedMap<Integer, List<String>> broken = new TreeMap<>();
  private long rows;
  private final RowGaps gaps;
  private final Map<String, ColumnGap> stepGaps = new HashMap<>();
  private List<?> current = List.of();

  public StepScreen(StreamRules output) {
    rowRules = output.rowRules().size();
    rules = Stream.concat(output.rowRules().stream(), output.fragileRules().stream()).toList();
    scans = rules.stream().map(rule -> ColumnScan.of(rule.metric())).toList();
    metrics = output.plan().metrics();
    screened = new RowLanes(rules.stream().map(StreamRules.RowRule::metric).toList(), this::mark);
    tallied = new RowLanes(metrics, this::count);
    gaps =
        new RowGaps(
            Stream.concat(metrics.stream(), rules.stream().map(StreamRules.RowRule::metric)));
    noRows.markUnordered();
    clear();
  }

  /**
   * Finds the rows that break row rules. A column that a row's class lacks is the fault of the code
   * and not of the row, so it blocks the step instead.
   *
   * @return by each such row's index, the id of each broken rule and why, with no cell value
   */
  public SortedMap<Integer, List<String>> screen(List<?> some) throws InterruptedException {
    try {
      return marked(some);
    } catch (UnreadableDataException | RuntimeException e) {
      SortedMap<Integer, List<String>> found = new TreeMap<>();
      for (int i = 0; i < some.size(); i++) {
        List<String> reasons = screenAlone(some.subList(i, i + 1));
        if (!reasons.isEmpty()) {
          found.put(i, reasons);
        }
      }
      return found;
    }
  }

  /** Adds rows that the step will commit to its tallies. */
  public void tally(List<?> kept) throws InterruptedException {
    try {
      tallied.read(kept);
      rows += kept.size();
      kept.forEach(row -> stepGaps.putAll(gaps.of(row)));
    } catch (UnreadableDataException e) {
      throw PipelineException.invalid("Cannot check a step: " + e.reason() + ".");
    }
  }

  /** Returns the tallies of the step, for {@link WindowGate}, and starts those of the next. */
  public MetricValues finish() throws InterruptedException {
    Map<DataMetric, MetricValue> measures = new HashMap<>();
    try {
      for (MetricTally tally : tallies.values()) {
        tally.finish(noRows, measures);
      }
    } catch (UnreadableDataException e) {
      throw new IllegalStateException("A tally of a stream read further data.", e);
    }
    for (DataMetric metric : metrics) {
      measures.putIfAbsent(metric, MetricValue.RowCounts.ZERO);
      ColumnGap.among(stepGaps, metric.columns())
          .ifPresent(gap -> measures.put(metric, new MetricValue.NoColumn(gap)));
    }
    MetricValues values = new MetricValues(rows, MatchedRows.NONE, measures, Set.of());
    clear();
    return values;
  }

  /** Drops the tallies of a step that is given up. */
  public void clear() {
    stepGaps.clear();
    rows = 0;
    for (int i = 0; i < metrics.size(); i++) {
      if (metrics.get(i) instanceof DataMetric.BadValues violations) {
        tallies.put(i, new ViolationTally(violations));
      } else if (metrics.get(i) instanceof DataMetric.MinMaxSum aggregate) {
        tallies.put(i, new FigureTally(aggregate));
      }
    }
  }

  private SortedMap<Integer, List<String>> marked(List<?> some)
      throws UnreadableDataException, InterruptedException {
    broken = new TreeMap<>();
    current = some;
    try {
      screened.read(some);
    } finally {
      current = List.of();
    }
    return broken;
  }

  private List<String> screenAlone(List<?> one) throws InterruptedException {
    try {
      return marked(one).getOrDefault(0, List.of());
    } catch (UnreadableDataException e) {
      return List.of(ReservedIds.READABLE + ": the row is not a record, a bean or a map");
    } catch (PipelineException e) {
      throw e;
    } catch (RuntimeException e) {
      // The exception's message may quote a cell.
      return List.of(ReservedIds.READABLE + ": reading the row threw " + e.getClass().getName());
    }
  }

  private void mark(int index, RowBatch batch) throws InterruptedException {
    StreamRules.RowRule rule = rules.get(index);
    CellVector cells = batch.cells(rule.metric().column());
    marks.clear();
    try {
      scans.get(index).mark(cells, marks);
    } catch (PatternScan.RunawayException e) {
      if (batch.size() > 1) {
        throw e;
      }
      note(batch, 0, rule.id() + ": " + PatternScan.cause(""));
      return;
    }
    for (int i = marks.nextSetBit(0); index < rowRules && i >= 0; i = marks.nextSetBit(i + 1)) {
      Object row = current.get(screened.indexOf(batch, cells.row(i)));
      if (ColumnGap.among(gaps.of(row), rule.metric().columns()).isEmpty()) {
        note(batch, cells.row(i), rule.reason(cells.state(i) == CellVector.MALFORMED));
      }
    }
    for (int i = 0; cells.has(CellVector.OVERSIZED) && i < cells.size(); i++) {
      if (cells.state(i) == CellVector.OVERSIZED
          && !rule.metric().demands().contains(new ValueRule.NotNull())) {
        note(
            batch,
            cells.row(i),
            rule.id() + ": " + rule.metric().column().path() + " has too many digits to be judged");
      }
    }
  }

  private void note(RowBatch batch, int row, String reason) {
    List<String> reasons =
        broken.computeIfAbsent(screened.indexOf(batch, row), key -> new ArrayList<>());
    if (!reasons.contains(reason)) {
      reasons.add(reason);
    }
  }

  private void count(int index, RowBatch batch) throws InterruptedException {
    MetricTally tally = tallies.get(index);
    if (tally != null) {
      tally.accept(batch);
    }
  }
}
