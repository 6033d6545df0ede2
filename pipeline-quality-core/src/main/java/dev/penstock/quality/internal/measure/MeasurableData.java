package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.JobFailure;

/** Data, with the engine that suits where it lies. */
public interface MeasurableData extends RowSource {
  /**
   * Measures every metric. One that cannot be measured leaves the others alone.
   *
   * @throws JobFailure if the data is out of reach for now
   */
  MetricValues measure(MetricPlan plan) throws UnreadableDataException, InterruptedException;
}
