package dev.penstock.quality.internal.judge;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.RuleThreshold;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** Judges rules that count rows. */
final class CountJudge {
  private CountJudge() {}

  static RuleVerdict judge(RuleCondition.CountLimit rule, MetricValue.RowCounts count, long rows) {
    long total = count.total();
    boolean passed = passes(rule, total, rows);
    if (passed != passes(rule, total + count.doubtful().count(), rows)) {
      return RuleVerdict.error(
          "every field is quoted, so \"\" may be null or an empty string in "
              + count.doubtful().describe()
              + "; quote only where needed, or give null a spelling such as NA");
    }
    String found = finding(rule.metric(), count);
    if (rows == 0 || (!rule.percent() && rule.threshold().equals(RuleThreshold.NONE))) {
      return RuleVerdict.of(passed, total, found + count.note().text() + ".");
    }
    String demand = rule.threshold().describe();
    if (!rule.percent()) {
      return RuleVerdict.of(
          passed, total, found + count.note().text() + "; the count " + demand + ".");
    }
    BigDecimal share = RuleVerdict.ratio(hundredfold(total), rows).round(MathContext.DECIMAL64);
    return RuleVerdict.of(
        passed,
        share,
        "%s, %s%% of %s%s; the percentage %s."
            .formatted(found, RuleVerdict.brief(share), rows, count.note().text(), demand));
  }

  private static boolean passes(RuleCondition.CountLimit rule, long count, long rows) {
    return rows == 0
        || (rule.percent()
            ? rule.threshold().isMetBy(hundredfold(count), rows)
            : rule.threshold().isMetBy(count));
  }

  private static String finding(DataMetric metric, MetricValue.RowCounts count) {
    String names = metric.columns().stream().map(DataColumn::path).collect(joining(", "));
    String subject =
        metric.columns().size() == 1 ? "The column " + names : "The key (" + names + ")";
    String where = " in " + count.hits().describe();
    if (metric instanceof DataMetric.BadValues violations) {
      return subject + " " + violations.describe(count.mistyped()) + where;
    }
    if (metric instanceof DataMetric.OrphanKeys orphans) {
      return subject + " has no match in " + orphans.targetNames().get(0) + where;
    }
    List<String> findings = new ArrayList<>();
    if (count.nulls().count() > 0) {
      findings.add("holds a null in " + count.nulls().describe());
    }
    if (count.hits().count() > 0 || findings.isEmpty()) {
      findings.add("repeats an earlier row" + where);
    }
    return (((DataMetric.RepeatedKeys) metric).primary()
            ? "The primary key (" + names + ")"
            : subject)
        + " "
        + String.join(" and ", findings);
  }

  private static BigDecimal hundredfold(long count) {
    return BigDecimal.valueOf(count).movePointRight(2);
  }
}
