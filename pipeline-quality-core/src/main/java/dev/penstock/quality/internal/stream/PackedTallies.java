package dev.penstock.quality.internal.stream;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tallies of some rows of one output, in a form that is written as JSON and added up. Workers
 * on other machines send these to the gate. They may hold a column's least and greatest value, so
 * they must not be logged or stored.
 *
 * @param values one for each metric of the {@link StreamRules#plan}, in its order; none if there
 *     were no rows
 */
public record PackedTallies(long rows, List<PackedValue> values, EventSpans times) {
  public static final PackedTallies NONE = new PackedTallies(0, List.of(), EventSpans.NONE);

  /** A {@link MetricValue}, as the one of its kinds that is present. */
  public record PackedValue(
      Optional<MetricValue.RowCounts> counts,
      Optional<MetricValue.ColumnStats> stats,
      Optional<MetricValue.NoColumn> gap,
      Optional<MetricValue.NotMeasured> failure) {
    static PackedValue of(MetricValue value) {
      return new PackedValue(
          as(MetricValue.RowCounts.class, value),
          as(MetricValue.ColumnStats.class, value),
          as(MetricValue.NoColumn.class, value),
          as(MetricValue.NotMeasured.class, value));
    }

    MetricValue unpack() {
      return Optional.<MetricValue>empty()
          .or(() -> counts)
          .or(() -> stats)
          .or(() -> gap)
          .or(() -> failure)
          .orElseThrow();
    }

    private static <T> Optional<T> as(Class<T> kind, MetricValue value) {
      return Optional.of(value).filter(kind::isInstance).map(kind::cast);
    }
  }

  public static PackedTallies of(StreamRules rules, WindowGate.MeasuredOutput measured) {
    MetricValues found = measured.values();
    return new PackedTallies(
        found.rows(),
        found.rows() == 0
            ? List.of()
            : rules.plan().metrics().stream().map(found::of).map(PackedValue::of).toList(),
        measured.times());
  }

  public PackedTallies plus(PackedTallies other) {
    List<PackedValue> sums =
        values.isEmpty() || other.values.isEmpty()
            ? Stream.concat(values.stream(), other.values.stream()).toList()
            : IntStream.range(0, values.size())
                .mapToObj(
                    i -> PackedValue.of(values.get(i).unpack().plus(other.values.get(i).unpack())))
                .toList();
    return new PackedTallies(rows + other.rows, sums, times.plus(other.times));
  }

  public WindowGate.MeasuredOutput unpack(StreamRules rules) {
    List<DataMetric> metrics = rules.plan().metrics();
    Map<DataMetric, MetricValue> measures = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      measures.put(metrics.get(i), values.get(i).unpack());
    }
    return new WindowGate.MeasuredOutput(
        new MetricValues(rows, MatchedRows.NONE, measures, Set.of()), times);
  }
}
