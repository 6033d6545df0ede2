package dev.penstock.quality.internal.model;

import dev.penstock.runtime.Severity;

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
}
