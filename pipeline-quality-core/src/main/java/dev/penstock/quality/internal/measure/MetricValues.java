package dev.penstock.quality.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.model.DataMetric;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * All that an engine measured in one part.
 *
 * @param blanks the rows that may be mere spacing
 * @param pushedDown the metrics that a database measured without handing rows over
 */
public record MetricValues(
    long rows,
    MatchedRows blanks,
    Map<DataMetric, MetricValue> measures,
    Set<DataMetric> pushedDown) {
  public MetricValue of(DataMetric metric) {
    return requireNonNull(measures.get(metric));
  }

  /** The counts as they would be if the blank rows were mere spacing. */
  public MetricValues withoutBlanks() {
    Map<DataMetric, MetricValue> fewer = new HashMap<>(measures);
    fewer.replaceAll(
        (metric, measure) ->
            measure instanceof MetricValue.RowCounts count
                ? count.with(MatchedRows.of(count.total() - count.onBlanks()), MatchedRows.NONE)
                : measure);
    return new MetricValues(rows - blanks.count(), MatchedRows.NONE, fewer, pushedDown);
  }
}
