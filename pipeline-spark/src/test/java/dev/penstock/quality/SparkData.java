package dev.penstock.quality;

import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.spark.internal.quality.SealedFrame;
import dev.penstock.spark.internal.quality.SparkEngine;
import java.util.List;

/** Lets a {@link Checker} use the Spark engine, as only a run does outside tests. */
final class SparkData implements dev.penstock.quality.internal.measure.MeasurableData {
  private final SealedFrame staged;
  private MetricValues last;

  SparkData(SealedFrame staged) {
    this.staged = staged;
  }

  /** The kinds of metric that the last check handed to the row engine. */
  List<String> streamed() {
    return last.measures().keySet().stream()
        .filter(metric -> !last.pushedDown().contains(metric))
        .map(metric -> metric.getClass().getSimpleName())
        .toList();
  }

  @Override
  public MetricValues measure(MetricPlan plan)
      throws UnreadableDataException, InterruptedException {
    last =
        SparkEngine.measure(
                List.of(staged),
                List.of(plan),
                key ->
                    plan
                        .related()
                        .apply(key)
                        .map(target -> ((SparkData) target).staged.rows())
                        .stream()
                        .toList())
            .get(0);
    return last;
  }

  @Override
  public void read(RowBatch batch) {
    throw new AssertionError("Spark's rows were asked for on the driver.");
  }
}
