package dev.penstock.quality.internal.model;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/** What a rule demands of the data. */
public sealed interface Constraint {
  /** What must be measured, besides the number of rows. */
  default Optional<Metric> needs() {
    return Optional.empty();
  }

  /** A demand on one metric. */
  sealed interface Measured extends Constraint {
    Metric metric();

    @Override
    default Optional<Metric> needs() {
      return Optional.of(metric());
    }
  }

  /** A demand that a figure meets a threshold. */
  sealed interface Limited extends Constraint {
    Threshold threshold();
  }

  record Present(Metric.Presence metric) implements Measured {}

  /** The number of rows that the metric counts, or their percentage, meets a threshold. */
  record Counted(Metric metric, Threshold threshold, boolean percent) implements Measured, Limited {
    public static Counted none(Metric metric) {
      return new Counted(metric, Threshold.NONE, false);
    }

    public static Counted none(Column column, Demand... demands) {
      return none(new Metric.Violations(column, List.of(demands)));
    }
  }

  record Figure(Metric.Aggregate metric, Kind kind, Threshold threshold)
      implements Measured, Limited {
    public enum Kind {
      SUM,
      MEAN,
      MIN,
      MAX
    }
  }

  /** The newest value is at most this long before the end of what the data covers. */
  record Fresh(Metric.Aggregate metric, Duration within) implements Measured {
    /** The same rule, for which no value after the {@code latest} counts. */
    public Fresh upTo(ZonedDateTime latest) {
      Column column = metric.column();
      BigDecimal limit =
          column.type() == LogicalType.DATE
              ? BigDecimal.valueOf(latest.toLocalDate().toEpochDay())
              : BigDecimal.valueOf(latest.toInstant().toEpochMilli()).movePointRight(3);
      Demand.Within ceiling = new Demand.Within(Bound.MAXIMUM, limit, "the time of the check");
      return new Fresh(new Metric.Aggregate(column, false, Optional.of(ceiling)), within);
    }
  }

  record Sql(Metric.Query metric, Threshold threshold) implements Measured, Limited {}

  record RowCount(Threshold threshold) implements Limited {}

  /** The percentage by which the row count differs from the mean of the last publications. */
  record Change(int last, Threshold threshold) implements Limited {}

  /** Every record that was read is written, rejected or filtered. */
  record Reconciles() implements Constraint {}

  /** A column's sum, or else the number of rows, is a figure that the job states. */
  record ControlTotal(String name, Optional<Metric> needs) implements Constraint {}

  /** A custom rule for another engine. */
  record Foreign(String engine, String implementation) implements Constraint {}

  /**
   * Valid ODCS that has no meaning here. It is kept so that it never passes unnoticed.
   *
   * @param cause a clause
   */
  record Unsupported(String cause) implements Constraint {}
}
