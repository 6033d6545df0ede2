package dev.penstock.quality.internal.stream;

import dev.penstock.quality.internal.judge.RuleContext;
import dev.penstock.quality.internal.judge.RuleJudge;
import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.RuleThreshold;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * Judges one output's part of a step, together with the window before it.
 *
 * @param start when the window begins
 * @param allowances how many violations of a rule the waiver still forgives, if it names the rule
 */
record WindowJudge(
    StreamRules rules,
    PipelineSpec.PolicySpec policies,
    TrailingWindow window,
    long start,
    MetricValues step,
    Function<String, Optional<Long>> allowances) {
  private static final String TOO_EARLY =
      "It is judged once the stream has run for a whole window.";
  private static final String NOT_THIS_STEP = "This step adds nothing to that, so it passes.";

  /**
   * The result of a rule that the screen or the table holds. It fails only for a missing column.
   */
  RuleFinding held(TableRule rule) {
    MetricValue found =
        StreamRules.presenceOf(rule).stream()
            .map(this::measure)
            .filter(MetricValue.NoColumn.class::isInstance)
            .findFirst()
            .orElse(MetricValue.RowCounts.ZERO);
    return ofStepAlone(rule, found);
  }

  RuleFinding judge(TableRule rule) {
    if (rule.constraint() instanceof RuleCondition.RowCount count) {
      return rowCount(rule, count.threshold());
    }
    MetricValue found = measure(rule.constraint().needs().orElseThrow());
    if (rule.constraint() instanceof RuleCondition.CountLimit limit
        && found instanceof MetricValue.RowCounts counts) {
      return count(rule, new CountBound(limit.threshold(), limit.percent()), counts);
    }
    if (rule.constraint() instanceof RuleCondition.FigureLimit limit
        && found instanceof MetricValue.ColumnStats stats) {
      return aggregate(rule, limit, stats);
    }
    return ofStepAlone(rule, found);
  }

  /** A step without rows need not be measured, and lacks no column. */
  private MetricValue measure(DataMetric metric) {
    if (step.rows() > 0) {
      return step.of(metric);
    }
    return metric instanceof DataMetric.MinMaxSum
        ? stats(WindowTally.NONE)
        : MetricValue.RowCounts.ZERO;
  }

  private RuleFinding ofStepAlone(TableRule rule, MetricValue found) {
    StoredCheckResult result = batchResult(rule, step.rows(), found);
    return RuleFinding.ofAggregate(result, WindowTally.NONE, !passed(result) && isWaived(rule));
  }

  private RuleFinding count(TableRule rule, CountBound bound, MetricValue.RowCounts counts) {
    LongFunction<CountBound.CountSample> sample =
        violations -> bound.sample(window, rule.id(), step.rows(), violations);
    RuleFinding finding =
        RuleFinding.ofCount(
            counts.total(),
            allowances.apply(rule.id()).orElse(0L),
            violations ->
                countResult(rule, bound, sample.apply(violations), violations, counts.mistyped()));
    boolean tooFew = !passed(finding.result()) && !bound.isExceededBy(sample.apply(counts.total()));
    return tooFew && isWaived(rule)
        ? RuleFinding.ofAggregate(finding.result(), finding.kept(), true)
        : finding;
  }

  private StoredCheckResult countResult(
      TableRule rule,
      CountBound bound,
      CountBound.CountSample sample,
      long inStep,
      boolean mistyped) {
    StoredCheckResult result =
        batchResult(
            rule, sample.rows(), MetricValue.RowCounts.of(sample.violations(), 0, mistyped));
    if (sample.padded()) {
      result =
          noted(
              result,
              result.outcome(),
              "The window has fewer rows, so it is taken of as many as allow one violation.");
    }
    if (!bound.isExceededBy(sample)) {
      return onceWhole(rule, result);
    }
    return inStep == 0 ? unlessBlocking(rule, result) : result;
  }

  private RuleFinding rowCount(TableRule rule, RuleThreshold threshold) {
    long rows = window.tally(rule.id()).count() + step.rows();
    StoredCheckResult result = batchResult(rule, rows, MetricValue.RowCounts.ZERO);
    if (!isTooLarge(threshold, BigDecimal.valueOf(rows))) {
      result = onceWhole(rule, result);
    } else if (step.rows() == 0) {
      result = unlessBlocking(rule, result);
    }
    return RuleFinding.ofAggregate(result, WindowTally.of(step.rows()), isWaived(rule));
  }

  private RuleFinding aggregate(
      TableRule rule, RuleCondition.FigureLimit limit, MetricValue.ColumnStats stats) {
    RuleThreshold threshold = limit.threshold();
    boolean isCell =
        limit.kind() == RuleCondition.FigureLimit.Kind.MIN
            || limit.kind() == RuleCondition.FigureLimit.Kind.MAX;
    WindowTally own =
        new WindowTally(
            stats.values(),
            stats.unusable().count(),
            isCell ? BigDecimal.ZERO : stats.sum(),
            stats
                .min()
                .filter(any -> isCell)
                .map(cell -> standIn(threshold, cell))
                .orElse(BigDecimal.ZERO),
            stats
                .max()
                .filter(any -> isCell)
                .map(cell -> standIn(threshold, cell))
                .orElse(BigDecimal.ZERO));
    WindowTally all = window.tally(rule.id()).plus(own);
    StoredCheckResult result = batchResult(rule, all.count(), stats(all));
    if (isCell && all.count() > 0 && all.unusable() == 0) {
      String message =
          "The %s of %s is withheld, as it is a cell's value; it %s."
              .formatted(
                  limit.kind().name().toLowerCase(Locale.ROOT),
                  limit.metric().column().path(),
                  threshold.describe());
      result =
          new StoredCheckResult(
              rule.id(), result.outcome(), rule.severity(), Optional.empty(), message);
    }
    if (all.unusable() == 0 && needsWholeWindow(limit, all)) {
      result = onceWhole(rule, result);
    } else if (own.isEmpty()) {
      result = unlessBlocking(rule, result);
    }
    return RuleFinding.ofAggregate(result, own, isWaived(rule));
  }

  /** Whether a failure may only mean that the rows which would mend it have not come yet. */
  private static boolean needsWholeWindow(RuleCondition.FigureLimit limit, WindowTally all) {
    RuleThreshold threshold = limit.threshold();
    return switch (limit.kind()) {
      case SUM -> !isTooLarge(threshold, all.sum());
      case MEAN -> false;
      case MIN ->
          standIns(threshold)
              .anyMatch(it -> it.compareTo(all.low()) < 0 && threshold.isMetBy(it, 1));
      case MAX ->
          standIns(threshold)
              .anyMatch(it -> it.compareTo(all.high()) > 0 && threshold.isMetBy(it, 1));
    };
  }

  private static boolean isTooLarge(RuleThreshold threshold, BigDecimal figure) {
    return CountBound.upperPart(threshold).filter(upper -> !upper.isMetBy(figure, 1)).isPresent();
  }

  /** A number that compares with each operand as the cell does, and tells no more about it. */
  private static BigDecimal standIn(RuleThreshold threshold, BigDecimal cell) {
    return standIns(threshold)
        .filter(
            it ->
                threshold.operands().stream()
                    .allMatch(operand -> it.compareTo(operand) == cell.compareTo(operand)))
        .findFirst()
        .orElseThrow();
  }

  private static Stream<BigDecimal> standIns(RuleThreshold threshold) {
    BigDecimal first = threshold.operands().get(0);
    BigDecimal last = threshold.operands().get(threshold.operands().size() - 1);
    return Stream.of(
        first.subtract(BigDecimal.ONE),
        first,
        first.add(last).multiply(new BigDecimal("0.5")),
        last,
        last.add(BigDecimal.ONE));
  }

  private static MetricValue stats(WindowTally tally) {
    return new MetricValue.ColumnStats(
        tally.count(),
        0,
        MatchedRows.of(tally.unusable()),
        tally.sum(),
        Optional.of(tally.low()).filter(any -> tally.count() > 0),
        Optional.of(tally.high()).filter(any -> tally.count() > 0));
  }

  /** The result that a batch run would have for these figures. */
  private StoredCheckResult batchResult(TableRule rule, long rows, MetricValue found) {
    ContractTable table = rules.table();
    ContractTable alone =
        new ContractTable(
            table.name(),
            table.physicalName(),
            table.columns(),
            table.sensitive(),
            table.physicalTypes(),
            List.of(rule));
    Map<DataMetric, MetricValue> measures =
        rule.constraint().needs().map(metric -> Map.of(metric, found)).orElse(Map.of());
    RuleContext context =
        new RuleContext(
            Optional.empty(),
            false,
            Instant.EPOCH,
            rules.zone(),
            policies.isSensitive(),
            name -> Optional.empty(),
            Optional.empty());
    return (StoredCheckResult)
        new RuleJudge(
                alone,
                context,
                new MetricValues(rows, MatchedRows.NONE, measures, Set.of()),
                Optional.empty())
            .results()
            .get(0);
  }

  private StoredCheckResult onceWhole(TableRule rule, StoredCheckResult result) {
    return passed(result) || window.covers(rule.id(), start)
        ? result
        : noted(result, CheckOutcome.PASSED, TOO_EARLY);
  }

  /** Holding back a step that is not at fault would protect no reader. */
  private StoredCheckResult unlessBlocking(TableRule rule, StoredCheckResult result) {
    return passed(result) || rule.severity() != Severity.ERROR || policies.reportOnly()
        ? result
        : noted(result, CheckOutcome.PASSED, NOT_THIS_STEP);
  }

  private boolean isWaived(TableRule rule) {
    return allowances.apply(rule.id()).isPresent();
  }

  private static boolean passed(StoredCheckResult result) {
    return result.outcome() == CheckOutcome.PASSED;
  }

  private static StoredCheckResult noted(
      StoredCheckResult result, CheckOutcome outcome, String note) {
    return new StoredCheckResult(
        result.id(), outcome, result.severity(), result.observed(), result.message() + " " + note);
  }
}
