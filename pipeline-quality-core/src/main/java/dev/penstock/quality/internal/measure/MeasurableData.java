package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.JobFailure;

/** Data that knows which engine measures it best: the row engine or a database. */
public interface MeasurableData extends RowSource {
  /**
   * Measures every metric. A metric that cannot be measured does not affect the others.
   *
   * @throws JobFailure if the data is out of reach for now
   */
  MetricValues measure(MetricPlan plan) throws UnreadableDataException, InterruptedException;
}
