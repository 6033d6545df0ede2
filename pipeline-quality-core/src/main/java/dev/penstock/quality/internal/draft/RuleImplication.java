package dev.penstock.quality.internal.draft;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.RuleThreshold;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.runtime.internal.text.SafeText;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Tells whether all data that meets one condition meets another. If it cannot tell, it says no. */
final class RuleImplication {
  private RuleImplication() {}

  static boolean same(RuleCondition left, RuleCondition right) {
    return implies(left, right) && implies(right, left);
  }

  static boolean implies(RuleCondition strong, RuleCondition weak) {
    if (strong.getClass() != weak.getClass() || !paths(strong).equals(paths(weak))) {
      return false;
    }
    if (strong instanceof RuleCondition.CountLimit left
        && weak instanceof RuleCondition.CountLimit right) {
      boolean more = countsAllOf(left.metric(), right.metric());
      return more
          && (left.threshold().equals(RuleThreshold.NONE)
              ? right.threshold().isMetBy(0)
              : left.percent() == right.percent()
                  && implies(left.threshold(), right.threshold())
                  && (isCeiling(right.threshold()) || countsAllOf(right.metric(), left.metric())));
    }
    if (strong instanceof RuleCondition.MaxAge left && weak instanceof RuleCondition.MaxAge right) {
      return left.within().compareTo(right.within()) <= 0;
    }
    return subject(strong).equals(subject(weak))
        && threshold(strong).map(it -> implies(it, threshold(weak).orElseThrow())).orElse(true);
  }

  /** Describes the difference, as " (was: must be 0; is: must be at most 5)"; may be empty. */
  static String contrast(RuleCondition old, RuleCondition next) {
    return summary(old).equals(summary(next))
        ? ""
        : " (was: " + summary(old) + "; is: " + summary(next) + ")";
  }

  private static String summary(RuleCondition rule) {
    DataMetric metric = rule.needs().orElse(null);
    if (rule instanceof RuleCondition.MaxAge fresh) {
      return "within " + SafeText.duration(fresh.within());
    }
    if (!(rule instanceof RuleCondition.CountLimit counted)
        || !counted.threshold().equals(RuleThreshold.NONE)) {
      return threshold(rule).map(RuleThreshold::describe).orElse("-")
          + (rule instanceof RuleCondition.CountLimit it && it.percent() ? "%" : "");
    }
    return metric instanceof DataMetric.BadValues violations
        ? "fails where it "
            + violations.demands().stream()
                .map(
                    demand ->
                        demand instanceof ValueRule.InList list && list.wanted()
                            ? "is not one of " + SafeText.shorten(list.values().toString(), 100)
                            : demand.breach(violations.column()))
                .collect(joining(" or "))
        : "the key " + paths(rule);
  }

  /** Whether every row that {@code fewer} counts is counted by {@code more}. */
  private static boolean countsAllOf(DataMetric more, DataMetric fewer) {
    if (more instanceof DataMetric.BadValues left && fewer instanceof DataMetric.BadValues right) {
      return right.demands().stream()
          .allMatch(weak -> left.demands().stream().anyMatch(strong -> implies(strong, weak)));
    }
    if (more instanceof DataMetric.OrphanKeys left
        && fewer instanceof DataMetric.OrphanKeys right) {
      return target(left).equals(target(right));
    }
    return more instanceof DataMetric.RepeatedKeys left
        && fewer instanceof DataMetric.RepeatedKeys right
        && (left.primary() || !right.primary());
  }

  private static boolean implies(ValueRule strong, ValueRule weak) {
    if (strong instanceof ValueRule.ValueBound left && weak instanceof ValueRule.ValueBound right) {
      int order = left.limit().compareTo(right.limit());
      return left.bound().allows(1) == right.bound().allows(1)
          && (right.bound().allows(order) || (order == 0 && !left.bound().allows(0)));
    }
    if (strong instanceof ValueRule.SizeBound left && weak instanceof ValueRule.SizeBound right) {
      return left.bound() == right.bound()
          && right.bound().allows(Integer.compare(left.limit(), right.limit()));
    }
    if (strong instanceof ValueRule.InList left && weak instanceof ValueRule.InList right) {
      return left.wanted() == right.wanted()
          && (left.wanted()
              ? right.values().containsAll(left.values())
              : left.values().containsAll(right.values()));
    }
    if (strong instanceof ValueRule.HasProperties left
        && weak instanceof ValueRule.HasProperties right) {
      return left.names().containsAll(right.names());
    }
    if (strong instanceof ValueRule.FitsFloat left && weak instanceof ValueRule.FitsFloat right) {
      return left.bits() <= right.bits();
    }
    if (strong instanceof ValueRule.MultipleOf left && weak instanceof ValueRule.MultipleOf right) {
      return ExactNumbers.isMultiple(left.divisor(), right.divisor());
    }
    return strong.equals(weak);
  }

  /** A threshold's answer changes only at its operands, so testing at and between them suffices. */
  private static boolean implies(RuleThreshold strong, RuleThreshold weak) {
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

  private static boolean isCeiling(RuleThreshold threshold) {
    return threshold.equals(RuleThreshold.NONE)
        || threshold.operator() == RuleThreshold.ComparisonOperator.LESS
        || threshold.operator() == RuleThreshold.ComparisonOperator.AT_MOST;
  }

  /** What a constraint is about, besides its columns and its threshold. */
  private static Object subject(RuleCondition rule) {
    if (rule instanceof RuleCondition.FigureLimit figure) {
      return figure.kind();
    }
    if (rule instanceof RuleCondition.SqlLimit sql) {
      return sql.metric();
    }
    if (rule instanceof RuleCondition.CountChange change) {
      return change.last();
    }
    if (rule instanceof RuleCondition.ControlTotal total) {
      return total.name();
    }
    return rule instanceof RuleCondition.RowCount || rule instanceof RuleCondition.HasColumn
        ? ""
        : rule;
  }

  private static Optional<RuleThreshold> threshold(RuleCondition rule) {
    return rule instanceof RuleCondition.WithThreshold limited
        ? Optional.of(limited.threshold())
        : Optional.empty();
  }

  private static Set<String> paths(RuleCondition rule) {
    return rule.needs().stream()
        .flatMap(metric -> metric.columns().stream())
        .map(DataColumn::path)
        .collect(toCollection(TreeSet::new));
  }

  private static Map<String, String> target(DataMetric.OrphanKeys key) {
    Map<String, String> targets = new HashMap<>();
    for (int i = 0; i < key.columns().size(); i++) {
      String target = key.targetNames().get(0) + "." + key.targetColumns().get(i).path();
      targets.putIfAbsent(key.columns().get(i).path(), target);
    }
    return targets;
  }
}
