package dev.penstock.quality.internal.judge;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ValueRule;
import java.util.stream.Stream;

/** Words for what a value did wrong. */
public final class ViolationText {
  private ViolationText() {}

  /** Completes "The column c ...". A value that is {@code mistyped} breaks every bound. */
  public static String of(DataMetric.BadValues metric, boolean mistyped) {
    Stream<ValueRule> implied =
        mistyped && metric.demands().get(0) instanceof ValueRule.ValueBound
            ? Stream.of(new ValueRule.OfType())
            : Stream.empty();
    return Stream.concat(metric.demands().stream(), implied)
        .map(demand -> demand.breach(metric.column()))
        .collect(joining(" or "));
  }
}
