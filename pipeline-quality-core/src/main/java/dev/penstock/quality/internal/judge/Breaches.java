package dev.penstock.quality.internal.judge;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.Metric;
import java.util.stream.Stream;

/** Words for what a value did wrong. */
public final class Breaches {
  private Breaches() {}

  /** Completes "The column c ...". A value that is {@code mistyped} breaks every bound. */
  public static String of(Metric.Violations metric, boolean mistyped) {
    Stream<Demand> implied =
        mistyped && metric.demands().get(0) instanceof Demand.Within
            ? Stream.of(new Demand.OfType())
            : Stream.empty();
    return Stream.concat(metric.demands().stream(), implied)
        .map(demand -> demand.breach(metric.column()))
        .collect(joining(" or "));
  }
}
