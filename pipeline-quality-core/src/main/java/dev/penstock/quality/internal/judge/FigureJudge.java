package dev.penstock.quality.internal.judge;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.IsoTimes;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;

/** Judges rules on a figure that may reveal a cell's value: an aggregate, or a query's result. */
record FigureJudge(ContractTable table, RuleContext context) {
  /** A longer figure is not shown, since it would reveal the one cell that made it so long. */
  private static final int MAX_DIGITS = 1_000;

  RuleVerdict figure(RuleCondition.FigureLimit rule, MetricValue.ColumnStats found) {
    DataColumn column = rule.metric().column();
    String subject = "The " + rule.kind().name().toLowerCase(Locale.ROOT) + " of " + column.path();
    if (found.unusable().count() > 0) {
      return unusable(column, found);
    }
    if (found.values() == 0 && rule.kind() != RuleCondition.FigureLimit.Kind.SUM) {
      return RuleVerdict.of(true, null, "The column " + column.path() + " has no value to judge.");
    }
    long parts = rule.kind() == RuleCondition.FigureLimit.Kind.MEAN ? found.values() : 1;
    BigDecimal figure =
        switch (rule.kind()) {
          case SUM, MEAN -> found.sum();
          case MIN -> found.min().orElseThrow();
          case MAX -> found.max().orElseThrow();
        };
    boolean passed = rule.threshold().isMetBy(figure, parts);
    String demand = rule.threshold().describe();
    boolean isCell =
        rule.kind() == RuleCondition.FigureLimit.Kind.MIN
            || rule.kind() == RuleCondition.FigureLimit.Kind.MAX;
    // A minimum or maximum is a cell, and a run's results go to its log, the store and lineage.
    if (isCell && context.run().isPresent()) {
      return RuleVerdict.of(
          passed, null, subject + " is withheld, as it is a cell's value; it " + demand + ".");
    }
    BigDecimal shown = parts == 1 ? figure : RuleVerdict.ratio(figure, parts);
    return verdict(passed, shown, isSensitive(column), subject, demand);
  }

  RuleVerdict query(RuleCondition.SqlLimit rule, BigDecimal figure) {
    boolean passed = rule.threshold().isMetBy(figure, 1);
    boolean withheld = context.sensitive() || !table.sensitive().isEmpty();
    return verdict(passed, figure, withheld, "The query's result", rule.threshold().describe());
  }

  /** Judges freshness. A date counts as the end of its day. */
  RuleVerdict fresh(RuleCondition.MaxAge rule, MetricValue.ColumnStats found) {
    DataColumn column = rule.metric().column();
    if (found.unusable().count() > 0) {
      return unusable(column, found);
    }
    if (found.max().isEmpty() && found.above() > 0) {
      return RuleVerdict.of(
          false,
          null,
          "Every value of %s lies after the time of the check, so none counts as fresh. If they are local times, check %s."
              .formatted(
                  column.path(),
                  column.type() == LogicalType.DATE
                      ? "that " + context.zone() + " is their zone"
                      : "the property's defaultTimezone"));
    }
    if (found.max().isEmpty()) {
      return RuleVerdict.of(
          false, null, "The column " + column.path() + " has no value, so nothing in it is fresh.");
    }
    BigDecimal newest = found.max().get();
    if (column.type() == LogicalType.DATE) {
      LocalDate day = LocalDate.ofEpochDay(newest.longValue());
      newest = IsoTimes.micros(day.plusDays(1).atStartOfDay(context.zone()).toInstant());
    }
    BigDecimal age = IsoTimes.micros(context.end()).subtract(newest).movePointLeft(6);
    BigDecimal allowed = BigDecimal.valueOf(rule.within().toMillis(), 3);
    String subject =
        "In seconds before %s, the age of the newest %s".formatted(context.end(), column.path());
    String future = ", leaving out " + SafeText.count(found.above(), "value") + " in the future";
    String demand =
        "must be at most " + ExactNumbers.tidy(allowed) + (found.above() == 0 ? "" : future);
    return verdict(age.compareTo(allowed) <= 0, age, isSensitive(column), subject, demand);
  }

  /** Reports only the difference, since the control total may be as secret as the sum. */
  RuleVerdict total(RuleCondition.ControlTotal rule, BigDecimal found) {
    Optional<DataColumn> column = rule.needs().map(metric -> metric.columns().get(0));
    BigDecimal stated = context.totals().apply(rule.name()).orElse(null);
    if (stated == null) {
      return RuleVerdict.error(
          "nothing states the control total %s, as a parameter or a call of controlTotal would"
              .formatted(rule.name()));
    }
    String counted = column.map(it -> "The sum of " + it.path()).orElse("The number of rows");
    String subject = counted + " less the control total " + rule.name();
    boolean withheld = column.filter(this::isSensitive).isPresent();
    return verdict(
        found.compareTo(stated) == 0, found.subtract(stated), withheld, subject, "must be 0");
  }

  static RuleVerdict unusable(DataColumn column, MetricValue.ColumnStats found) {
    return RuleVerdict.of(
        false,
        null,
        "The column %s has no usable value in %s, where it is NaN, infinite or of another type."
            .formatted(column.path(), found.unusable().describe()));
  }

  private boolean isSensitive(DataColumn column) {
    return context.sensitive() || table.sensitive().contains(column);
  }

  private static RuleVerdict verdict(
      boolean passed, BigDecimal figure, boolean withheld, String subject, String demand) {
    if (withheld) {
      return RuleVerdict.of(
          passed, null, subject + " is withheld, as the data is classified; it " + demand + ".");
    }
    if (StoredCheckResult.digits(figure.stripTrailingZeros()) > MAX_DIGITS) {
      String size = " has more than " + SafeText.count(MAX_DIGITS, "digit");
      return RuleVerdict.of(
          passed, null, subject + size + ", and is not shown; it " + demand + ".");
    }
    String shown = SafeText.shorten(ExactNumbers.tidy(figure).toPlainString(), 100);
    return RuleVerdict.of(passed, figure, subject + " is " + shown + "; it " + demand + ".");
  }
}
