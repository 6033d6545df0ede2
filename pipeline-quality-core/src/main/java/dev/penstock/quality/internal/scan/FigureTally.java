package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.ExactSum;
import java.math.BigDecimal;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps a column's sum, smallest and largest value, exactly. */
public final class FigureTally implements MetricTally {
  private final DataMetric.MinMaxSum metric;
  private final @Nullable DoubleBound ceiling;
  private final ExactSum sum = new ExactSum();
  private final RowCounter unusable = new RowCounter();
  private final RowCounter oversized = new RowCounter();
  private final NavigableSet<BigDecimal> ends = new TreeSet<>();
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;

  private long values;
  private long above;

  public FigureTally(DataMetric.MinMaxSum metric) {
    this.metric = metric;
    ceiling = metric.ceiling().map(DoubleBound::of).orElse(null);
  }

  @Override
  public void accept(RowBatch batch) {
    CellVector cells = batch.cells(metric.column());
    boolean summed = metric.summed();
    for (int i = 0; i < cells.size(); i++) {
      double number = cells.number(i);
      if (ceiling != null && isAbove(ceiling, cells, i)) {
        above++;
      } else if (cells.state(i) == CellVector.DOUBLE && Double.isFinite(number)) {
        values++;
        min = number < min ? number : min;
        max = number > max ? number : max;
        if (summed) {
          sum.add(number);
        }
      } else if (cells.state(i) == CellVector.DECIMAL) {
        values++;
        note(cells.decimal(i));
        sum.add(summed ? cells.decimal(i) : BigDecimal.ZERO);
      } else if (!cells.isNull(i) && (ceiling == null || cells.state(i) != CellVector.DOUBLE)) {
        // Below a ceiling, the only value that is not finite is the date -infinity, which is valid.
        (cells.state(i) == CellVector.OVERSIZED ? oversized : unusable)
            .add(batch.ordinal(cells.row(i)));
      }
    }
  }

  @Override
  public void finish(RowBatch batch, Map<DataMetric, MetricValue> measures) {
    if (min <= max) {
      note(ExactNumbers.decimal(min));
      note(ExactNumbers.decimal(max));
    }
    Optional<BigDecimal> least = ends.stream().findFirst();
    Optional<BigDecimal> most = ends.descendingSet().stream().findFirst();
    measures.put(
        metric,
        oversized.count() > 0
            ? oversized.oversized(metric.column().path(), batch)
            : new MetricValue.ColumnStats(
                values, above, unusable.hits(batch), sum.total(), least, most));
  }

  private boolean isAbove(DoubleBound edge, CellVector cells, int index) {
    return cells.state(index) == CellVector.DOUBLE
        ? !edge.allows(cells.number(index))
        : cells.state(index) == CellVector.DECIMAL
            && cells.decimal(index).compareTo(metric.ceiling().orElseThrow().limit()) > 0;
  }

  private void note(BigDecimal number) {
    if (ends.add(number) && ends.size() > 2) {
      ends.remove(ends.higher(ends.first()));
    }
  }
}
