package dev.penstock.quality.internal.model;

import dev.penstock.quality.internal.value.LogicalType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/** What a rule demands of the data. */
public sealed interface RuleCondition {
  /** What must be measured, besides the number of rows. */
  default Optional<DataMetric> needs() {
    return Optional.empty();
  }

  /** A demand on one metric. */
  sealed interface WithMetric extends RuleCondition {
    DataMetric metric();

    @Override
    default Optional<DataMetric> needs() {
      return Optional.of(metric());
    }
  }

  /** A demand that a figure meets a threshold. */
  sealed interface WithThreshold extends RuleCondition {
    RuleThreshold threshold();
  }

  record HasColumn(DataMetric.ColumnPresence metric) implements WithMetric {}

  /** The number of rows that the metric counts, or their percentage, meets a threshold. */
  record CountLimit(DataMetric metric, RuleThreshold threshold, boolean percent)
      implements WithMetric, WithThreshold {
    public static CountLimit none(DataMetric metric) {
      return new CountLimit(metric, RuleThreshold.NONE, false);
    }

    public static CountLimit none(DataColumn column, ValueRule... demands) {
      return none(new DataMetric.BadValues(column, List.of(demands)));
    }
  }

  record FigureLimit(DataMetric.MinMaxSum metric, Kind kind, RuleThreshold threshold)
      implements WithMetric, WithThreshold {
    public enum Kind {
      SUM,
      MEAN,
      MIN,
      MAX
    }
  }

  /** The newest value is at most this long before the end of what the data covers. */
  record MaxAge(DataMetric.MinMaxSum metric, Duration within) implements WithMetric {
    /** A copy that ignores the values after {@code latest}. */
    public MaxAge upTo(ZonedDateTime latest) {
      DataColumn column = metric.column();
      BigDecimal limit =
          column.type() == LogicalType.DATE
              ? BigDecimal.valueOf(latest.toLocalDate().toEpochDay())
              : BigDecimal.valueOf(latest.toInstant().toEpochMilli()).movePointRight(3);
      ValueRule.ValueBound ceiling =
          new ValueRule.ValueBound(BoundSide.MAXIMUM, limit, "the time of the check");
      return new MaxAge(new DataMetric.MinMaxSum(column, false, Optional.of(ceiling)), within);
    }
  }

  record SqlLimit(DataMetric.SqlQuery metric, RuleThreshold threshold)
      implements WithMetric, WithThreshold {}

  record RowCount(RuleThreshold threshold) implements WithThreshold {}

  /** The percentage by which the row count differs from the mean of the last publications. */
  record CountChange(int last, RuleThreshold threshold) implements WithThreshold {}

  /** Every record that was read is written, rejected or filtered. */
  record CountsReconcile() implements RuleCondition {}

  /** A column's sum, or else the number of rows, is a figure that the job states. */
  record ControlTotal(String name, Optional<DataMetric> needs) implements RuleCondition {}

  /** A custom rule for another engine. */
  record OtherEngine(String engine, String implementation) implements RuleCondition {}

  /**
   * A valid ODCS rule that Penstock cannot evaluate. It is kept so that it gives an ERROR.
   *
   * @param cause a clause
   */
  record NotSupported(String cause) implements RuleCondition {}
}
