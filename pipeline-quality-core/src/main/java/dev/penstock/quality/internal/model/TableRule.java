package dev.penstock.quality.internal.model;

import dev.penstock.runtime.Severity;
import java.util.List;

/**
 * One rule of a schema object, which gives one result.
 *
 * @param id distinct within the table, and none of the {@link ReservedIds}
 * @param line where the contract has it, or 0
 */
public record TableRule(String id, Severity severity, RuleCondition constraint, int line) {
  /** Whether this rule allows no null in the column, and demands nothing else. */
  public boolean isRequired(DataColumn column) {
    return constraint.equals(RuleCondition.CountLimit.none(column, new ValueRule.NotNull()));
  }

  /**
   * What the rule demands of each single row; nothing if one row is not enough to fail it. For a
   * primary key, that is only that it has no null.
   */
  public List<DataMetric.BadValues> rowDemands() {
    if (severity != Severity.ERROR
        || !(constraint instanceof RuleCondition.CountLimit counted)
        || !(counted.percent()
            ? counted.threshold().equals(RuleThreshold.NONE)
            : counted.threshold().allowsNone())) {
      return List.of();
    }
    if (counted.metric() instanceof DataMetric.RepeatedKeys key && key.primary()) {
      return key.columns().stream()
          .map(column -> new DataMetric.BadValues(column, List.of(new ValueRule.NotNull())))
          .toList();
    }
    return counted.metric() instanceof DataMetric.BadValues violations
        ? List.of(violations)
        : List.of();
  }
}
