package dev.penstock.quality.internal.draft;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Threshold;
import dev.penstock.quality.internal.value.Numbers;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells whether all data that meets one constraint meets another. Where it cannot tell, it says no.
 */
final class Strength {
  private Strength() {}

  static boolean same(Constraint left, Constraint right) {
    return implies(left, right) && implies(right, left);
  }

  static boolean implies(Constraint strong, Constraint weak) {
    if (strong.getClass() != weak.getClass() || !paths(strong).equals(paths(weak))) {
      return false;
    }
    if (strong instanceof Constraint.Counted left && weak instanceof Constraint.Counted right) {
      boolean more = countsAllOf(left.metric(), right.metric());
      return more
          && (left.threshold().equals(Threshold.NONE)
              ? right.threshold().isMetBy(0)
              : left.percent() == right.percent()
                  && implies(left.threshold(), right.threshold())
                  && (isCeiling(right.threshold()) || countsAllOf(right.metric(), left.metric())));
    }
    if (strong instanceof Constraint.Fresh left && weak instanceof Constraint.Fresh right) {
      return left.within().compareTo(right.within()) <= 0;
    }
    return subject(strong).equals(subject(weak))
        && threshold(strong).map(it -> implies(it, threshold(weak).orElseThrow())).orElse(true);
  }

  /** Such as " (was: must be 0; is: must be at most 5)", where a few words can say it. */
  static String contrast(Constraint old, Constraint next) {
    return summary(old).equals(summary(next))
        ? ""
        : " (was: " + summary(old) + "; is: " + summary(next) + ")";
  }

  private static String summary(Constraint rule) {
    Metric metric = rule.needs().orElse(null);
    if (rule instanceof Constraint.Fresh fresh) {
      return "within " + SafeText.duration(fresh.within());
    }
    if (!(rule instanceof Constraint.Counted counted)
        || !counted.threshold().equals(Threshold.NONE)) {
      return threshold(rule).map(Threshold::describe).orElse("-")
          + (rule instanceof Constraint.Counted it && it.percent() ? "%" : "");
    }
    return metric instanceof Metric.Violations violations
        ? "fails where it "
            + violations.demands().stream()
                .map(
                    demand ->
                        demand instanceof Demand.Listed list && list.wanted()
                            ? "is not one of " + SafeText.shorten(list.values().toString(), 100)
                            : demand.breach(violations.column()))
                .collect(joining(" or "))
        : "the key " + paths(rule);
  }

  /** Whether every row that {@code fewer} counts is counted by {@code more}. */
  private static boolean countsAllOf(Metric more, Metric fewer) {
    if (more instanceof Metric.Violations left && fewer instanceof Metric.Violations right) {
      return right.demands().stream()
          .allMatch(weak -> left.demands().stream().anyMatch(strong -> implies(strong, weak)));
    }
    if (more instanceof Metric.Orphans left && fewer instanceof Metric.Orphans right) {
      return target(left).equals(target(right));
    }
    return more instanceof Metric.Repeats left
        && fewer instanceof Metric.Repeats right
        && (left.primary() || !right.primary());
  }

  private static boolean implies(Demand strong, Demand weak) {
    if (strong instanceof Demand.Within left && weak instanceof Demand.Within right) {
      int order = left.limit().compareTo(right.limit());
      return left.bound().allows(1) == right.bound().allows(1)
          && (right.bound().allows(order) || (order == 0 && !left.bound().allows(0)));
    }
    if (strong instanceof Demand.Size left && weak instanceof Demand.Size right) {
      return left.bound() == right.bound()
          && right.bound().allows(Integer.compare(left.limit(), right.limit()));
    }
    if (strong instanceof Demand.Listed left && weak instanceof Demand.Listed right) {
      return left.wanted() == right.wanted()
          && (left.wanted()
              ? right.values().containsAll(left.values())
              : left.values().containsAll(right.values()));
    }
    if (strong instanceof Demand.HasProperties left && weak instanceof Demand.HasProperties right) {
      return left.names().containsAll(right.names());
    }
    if (strong instanceof Demand.FitsFloat left && weak instanceof Demand.FitsFloat right) {
      return left.bits() <= right.bits();
    }
    if (strong instanceof Demand.MultipleOf left && weak instanceof Demand.MultipleOf right) {
      return Numbers.isMultiple(left.divisor(), right.divisor());
    }
    return strong.equals(weak);
  }

  /** A threshold's answer changes only at its operands, so trying those and the gaps is a proof. */
  private static boolean implies(Threshold strong, Threshold weak) {
    List<BigDecimal> edges =
        Stream.concat(strong.operands().stream(), weak.operands().stream()).toList();
    return edges.stream()
        .flatMap(
            edge ->
                Stream.concat(
                    edges.stream().map(edge::add),
                    Stream.of(1, -1).map(step -> edge.add(edge).add(BigDecimal.valueOf(step)))))
        .allMatch(twice -> !strong.isMetBy(twice, 2) || weak.isMetBy(twice, 2));
  }

  private static boolean isCeiling(Threshold threshold) {
    return threshold.equals(Threshold.NONE)
        || threshold.operator() == Threshold.Operator.LESS
        || threshold.operator() == Threshold.Operator.AT_MOST;
  }

  /** What a constraint is about, besides its columns and its threshold. */
  private static Object subject(Constraint rule) {
    if (rule instanceof Constraint.Figure figure) {
      return figure.kind();
    }
    if (rule instanceof Constraint.Sql sql) {
      return sql.metric();
    }
    if (rule instanceof Constraint.Change change) {
      return change.last();
    }
    if (rule instanceof Constraint.ControlTotal total) {
      return total.name();
    }
    return rule instanceof Constraint.RowCount || rule instanceof Constraint.Present ? "" : rule;
  }

  private static Optional<Threshold> threshold(Constraint rule) {
    return rule instanceof Constraint.Limited limited
        ? Optional.of(limited.threshold())
        : Optional.empty();
  }

  private static Set<String> paths(Constraint rule) {
    return rule.needs().stream()
        .flatMap(metric -> metric.columns().stream())
        .map(Column::path)
        .collect(toCollection(TreeSet::new));
  }

  private static Map<String, String> target(Metric.Orphans key) {
    return IntStream.range(0, key.columns().size())
        .boxed()
        .collect(
            toMap(
                i -> key.columns().get(i).path(),
                i -> key.targetNames().get(0) + "." + key.targetColumns().get(i).path(),
                (first, second) -> first));
  }
}
