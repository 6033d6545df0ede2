package dev.penstock.quality.internal.judge;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.ReservedIds;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Severity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Turns the measured values of one part into a result for each rule.
 *
 * @param all the measurements of every part, for totals; empty if one could not be read
 */
public record RuleJudge(
    ContractTable table, RuleContext context, MetricValues own, Optional<List<MetricValues>> all) {
  /** A result for each rule, in order, and then those with {@link ReservedIds}. */
  public List<CheckResult> results() {
    List<CheckResult> results = new ArrayList<>();
    table.rules().stream()
        .filter(this::applies)
        .forEach(rule -> results.add(verdict(rule.constraint()).as(rule.id(), rule.severity())));
    if (own.blanks().count() > 0) {
      results.add(blankRows());
    }
    return results;
  }

  /** Unreadable data blocks even if every rule is a warning, or there is no rule. */
  public static List<CheckResult> unreadable(ContractTable table, String reason) {
    List<CheckResult> results = new ArrayList<>();
    table
        .rules()
        .forEach(rule -> results.add(RuleVerdict.error(reason).as(rule.id(), rule.severity())));
    String message = "Cannot check the data: " + reason + ".";
    results.add(
        CheckResult.of(ReservedIds.READABLE, CheckOutcome.ERROR, Severity.ERROR, null, message));
    return results;
  }

  private boolean applies(TableRule rule) {
    return !(rule.id().equals(ReservedIds.PARTITION)
        && own.of(rule.constraint().needs().orElseThrow()) instanceof MetricValue.NoColumn missing
        && missing.gap().kind() == ColumnGap.Kind.ABSENT);
  }

  private RuleVerdict verdict(RuleCondition rule) {
    if (rule instanceof RuleCondition.WithMetric measured) {
      return measured(measured, own.of(measured.metric()));
    }
    if (rule instanceof RuleCondition.RowCount count) {
      String found = "The data has " + MatchedRows.rows(own.rows());
      String message = found + "; the count " + count.threshold().describe() + ".";
      return RuleVerdict.of(count.threshold().isMetBy(own.rows()), own.rows(), message);
    }
    if (rule instanceof RuleCondition.CountChange change) {
      return RunCountJudge.change(change, own.rows(), context);
    }
    if (rule instanceof RuleCondition.OtherEngine foreign) {
      String advice =
          context.run().isPresent()
              ? "if that checks it, list it under checked_elsewhere"
              : "skip the rule here";
      return RuleVerdict.error("it is for the engine " + foreign.engine() + "; " + advice);
    }
    if (rule instanceof RuleCondition.NotSupported unsupported) {
      return RuleVerdict.error(unsupported.cause());
    }
    return all.map(parts -> overAllParts(rule, parts))
        .orElseGet(() -> RuleVerdict.error("another partition cannot be read"));
  }

  private RuleVerdict measured(RuleCondition rule, MetricValue measure) {
    FigureJudge figures = new FigureJudge(table, context);
    if (measure instanceof MetricValue.NoColumn missing
        && !(missing.gap().kind() == ColumnGap.Kind.UNREADABLE
            && rule instanceof RuleCondition.HasColumn)) {
      return missing.gap().kind() == ColumnGap.Kind.ABSENT
              && rule instanceof RuleCondition.HasColumn
          ? RuleVerdict.of(false, 1, "A column is missing: " + missing.gap().cause() + ".")
          : RuleVerdict.error(missing.gap().cause());
    }
    if (measure instanceof MetricValue.NotMeasured failure) {
      return RuleVerdict.error(failure.cause());
    }
    if (rule instanceof RuleCondition.CountLimit counted) {
      return CountJudge.judge(counted, (MetricValue.RowCounts) measure, own.rows());
    }
    if (rule instanceof RuleCondition.FigureLimit figure) {
      return figures.figure(figure, (MetricValue.ColumnStats) measure);
    }
    if (rule instanceof RuleCondition.MaxAge fresh) {
      return figures.fresh(fresh, (MetricValue.ColumnStats) measure);
    }
    if (rule instanceof RuleCondition.SqlLimit sql) {
      return figures.query(sql, ((MetricValue.QueryFigure) measure).figure());
    }
    String column = ((RuleCondition.HasColumn) rule).metric().column().name();
    return RuleVerdict.of(true, 0, "The column " + column + " is not missing.");
  }

  private RuleVerdict overAllParts(RuleCondition rule, List<MetricValues> parts) {
    long rows = parts.stream().mapToLong(MetricValues::rows).sum();
    if (!(rule instanceof RuleCondition.ControlTotal total)) {
      return RunCountJudge.reconciliation(rows, context);
    }
    BigDecimal sum = total.needs().isEmpty() ? BigDecimal.valueOf(rows) : BigDecimal.ZERO;
    for (MetricValue measure :
        total.needs().stream()
            .flatMap(metric -> parts.stream().map(part -> part.of(metric)))
            .toList()) {
      if (!(measure instanceof MetricValue.ColumnStats found)) {
        return measured(rule, measure);
      }
      if (found.unusable().count() > 0) {
        return FigureJudge.unusable(total.needs().orElseThrow().columns().get(0), found);
      }
      sum = sum.add(found.sum());
    }
    return new FigureJudge(table, context).total(total, sum);
  }

  /**
   * The result for ambiguous blank lines, as severe as the gravest rule whose outcome they change.
   */
  private CheckResult blankRows() {
    MetricValues without = own.withoutBlanks();
    Optional<List<MetricValues>> others =
        all.map(parts -> parts.stream().map(part -> part.equals(own) ? without : part).toList());
    RuleJudge other = new RuleJudge(table, context, without, others);
    Severity severity =
        table.rules().stream()
            .filter(
                it ->
                    verdict(it.constraint()).outcome() != other.verdict(it.constraint()).outcome())
            .map(TableRule::severity)
            .min(Comparator.naturalOrder())
            .orElse(Severity.INFO);
    String message =
        "Cannot tell blank lines from rows of nulls, so %s counted as nulls; remove blank lines, or give null a spelling such as NA."
            .formatted(own.blanks().describe());
    return CheckResult.of(ReservedIds.BLANK_ROWS, CheckOutcome.ERROR, severity, null, message);
  }
}
