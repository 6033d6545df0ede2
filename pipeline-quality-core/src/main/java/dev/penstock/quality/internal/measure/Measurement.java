package dev.penstock.quality.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.model.Metric;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * What an engine found.
 *
 * @param blanks the rows that may be mere spacing
 * @param pushedDown the metrics that a database measured without handing rows over
 */
public record Measurement(
    long rows, Hits blanks, Map<Metric, Measure> measures, Set<Metric> pushedDown) {
  public Measure of(Metric metric) {
    return requireNonNull(measures.get(metric));
  }

  /** The counts as they would be if the blank rows were mere spacing. */
  public Measurement withoutBlanks() {
    Map<Metric, Measure> fewer = new HashMap<>(measures);
    fewer.replaceAll(
        (metric, measure) ->
            measure instanceof Measure.Count count
                ? count.with(Hits.of(count.total() - count.onBlanks()), Hits.NONE)
                : measure);
    return new Measurement(rows - blanks.count(), Hits.NONE, fewer, pushedDown);
  }
}
