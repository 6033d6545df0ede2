package dev.penstock.quality.internal.judge;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Threshold;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** Judges rules that count rows. */
final class Counts {
  private Counts() {}

  static Verdict judge(Constraint.Counted rule, Measure.Count count, long rows) {
    long total = count.total();
    boolean passed = passes(rule, total, rows);
    if (passed != passes(rule, total + count.doubtful().count(), rows)) {
      return Verdict.error(
          "every field is quoted, so \"\" may be null or an empty string in "
              + count.doubtful().describe()
              + "; quote only where needed, or give null a spelling such as NA");
    }
    String found = finding(rule.metric(), count);
    if (rows == 0 || (!rule.percent() && rule.threshold().equals(Threshold.NONE))) {
      return Verdict.of(passed, total, found + count.note().text() + ".");
    }
    String demand = rule.threshold().describe();
    if (!rule.percent()) {
      return Verdict.of(passed, total, found + count.note().text() + "; the count " + demand + ".");
    }
    BigDecimal share = Verdict.ratio(hundredfold(total), rows).round(MathContext.DECIMAL64);
    return Verdict.of(
        passed,
        share,
        "%s, %s%% of %s%s; the percentage %s."
            .formatted(found, Verdict.brief(share), rows, count.note().text(), demand));
  }

  private static boolean passes(Constraint.Counted rule, long count, long rows) {
    return rows == 0
        || (rule.percent()
            ? rule.threshold().isMetBy(hundredfold(count), rows)
            : rule.threshold().isMetBy(count));
  }

  private static String finding(Metric metric, Measure.Count count) {
    String names = metric.columns().stream().map(Column::path).collect(joining(", "));
    String subject =
        metric.columns().size() == 1 ? "The column " + names : "The key (" + names + ")";
    String where = " in " + count.hits().describe();
    if (metric instanceof Metric.Violations violations) {
      return subject + " " + Breaches.of(violations, count.mistyped()) + where;
    }
    if (metric instanceof Metric.Orphans orphans) {
      return subject + " has no match in " + orphans.targetNames().get(0) + where;
    }
    List<String> findings = new ArrayList<>();
    if (count.nulls().count() > 0) {
      findings.add("holds a null in " + count.nulls().describe());
    }
    if (count.hits().count() > 0 || findings.isEmpty()) {
      findings.add("repeats an earlier row" + where);
    }
    return (((Metric.Repeats) metric).primary() ? "The primary key (" + names + ")" : subject)
        + " "
        + String.join(" and ", findings);
  }

  private static BigDecimal hundredfold(long count) {
    return BigDecimal.valueOf(count).movePointRight(2);
  }
}
