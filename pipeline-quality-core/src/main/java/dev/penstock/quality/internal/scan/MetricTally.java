package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.util.List;
import java.util.Map;

/** Accumulates the value of a metric while the rows are read. */
public interface MetricTally {
  /** The columns that it reads, besides those of its metric. */
  default List<DataColumn> moreColumns() {
    return List.of();
  }

  void accept(RowBatch batch) throws InterruptedException;

  default void partEnded(Map<String, ColumnGap> gaps) {}

  /** Adds its values to the map. The {@code batch} is empty by now, but can still locate rows. */
  void finish(RowBatch batch, Map<DataMetric, MetricValue> measures)
      throws UnreadableDataException, InterruptedException;

  default void close() {}
}
