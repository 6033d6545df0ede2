package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.value.ExactSum;
import dev.penstock.quality.internal.value.Numbers;
import java.math.BigDecimal;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps a column's sum, smallest and largest value, exactly. */
final class FigureTally implements Tally {
  private final Metric.Aggregate metric;
  private final @Nullable Edge ceiling;
  private final ExactSum sum = new ExactSum();
  private final Counter unusable = new Counter();
  private final Counter oversized = new Counter();
  private final NavigableSet<BigDecimal> ends = new TreeSet<>();
  private double min = Double.POSITIVE_INFINITY;
  private double max = Double.NEGATIVE_INFINITY;

  private long values;
  private long above;

  FigureTally(Metric.Aggregate metric) {
    this.metric = metric;
    ceiling = metric.ceiling().map(Edge::of).orElse(null);
  }

  @Override
  public void accept(Batch batch) {
    Cells cells = batch.cells(metric.column());
    boolean summed = metric.summed();
    for (int i = 0; i < cells.size(); i++) {
      double number = cells.number(i);
      if (ceiling != null && isAbove(ceiling, cells, i)) {
        above++;
      } else if (cells.state(i) == Cells.DOUBLE && Double.isFinite(number)) {
        values++;
        min = number < min ? number : min;
        max = number > max ? number : max;
        if (summed) {
          sum.add(number);
        }
      } else if (cells.state(i) == Cells.DECIMAL) {
        values++;
        note(cells.decimal(i));
        sum.add(summed ? cells.decimal(i) : BigDecimal.ZERO);
      } else if (!cells.isNull(i) && (ceiling == null || cells.state(i) != Cells.DOUBLE)) {
        // Below a ceiling, what is not finite is a date of -infinity, which is valid.
        (cells.state(i) == Cells.OVERSIZED ? oversized : unusable).add(batch.ordinal(cells.row(i)));
      }
    }
  }

  @Override
  public void finish(Batch batch, Map<Metric, Measure> measures) {
    if (min <= max) {
      note(Numbers.decimal(min));
      note(Numbers.decimal(max));
    }
    measures.put(
        metric,
        oversized.count() > 0
            ? oversized.oversized(metric.column().path(), batch)
            : new Measure.Figures(
                values,
                above,
                unusable.hits(batch),
                sum.total(),
                ends.stream().findFirst(),
                ends.descendingSet().stream().findFirst()));
  }

  private boolean isAbove(Edge edge, Cells cells, int index) {
    return cells.state(index) == Cells.DOUBLE
        ? !edge.allows(cells.number(index))
        : cells.state(index) == Cells.DECIMAL
            && cells.decimal(index).compareTo(metric.ceiling().orElseThrow().limit()) > 0;
  }

  private void note(BigDecimal number) {
    if (ends.add(number) && ends.size() > 2) {
      ends.remove(ends.higher(ends.first()));
    }
  }
}
