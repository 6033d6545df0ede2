package dev.penstock.quality;

import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.spark.internal.quality.SparkEngine;
import dev.penstock.spark.internal.quality.Staged;
import java.util.List;

/** Lets a {@link Checker} use the Spark engine, as only a run does outside tests. */
final class SparkData implements dev.penstock.quality.internal.measure.Dataset {
  private final Staged staged;
  private Measurement last;

  SparkData(Staged staged) {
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
  public Measurement measure(Plan plan) throws UnreadableDataException, InterruptedException {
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
  public void read(Batch batch) {
    throw new AssertionError("Spark's rows were asked for on the driver.");
  }
}
