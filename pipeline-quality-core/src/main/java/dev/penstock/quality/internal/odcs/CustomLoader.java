package dev.penstock.quality.internal.odcs;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric.MinMaxSum;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.RuleCondition.ControlTotal;
import dev.penstock.quality.internal.model.RuleCondition.CountChange;
import dev.penstock.quality.internal.model.RuleCondition.CountsReconcile;
import dev.penstock.quality.internal.model.RuleCondition.FigureLimit;
import dev.penstock.quality.internal.model.RuleCondition.MaxAge;
import dev.penstock.quality.internal.model.RuleCondition.OtherEngine;
import dev.penstock.quality.internal.model.RuleThreshold;
import dev.penstock.quality.internal.odcs.QualityLoader.LoadedRule;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.internal.spec.ValueParsers;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads one rule of {@code type: custom}: one of Penstock's own, or another engine's. */
final class CustomLoader {
  private static final List<String> METRICS =
      List.of(
          "sum",
          "mean",
          "min",
          "max",
          "freshness",
          "rowCountChange",
          "reconciliation",
          "controlTotal");
  private static final int MAX_HISTORY = 366;

  private final LoadWarnings warnings;
  private final Optional<DataColumn> column;

  CustomLoader(LoadWarnings warnings, Optional<DataColumn> column) {
    this.warnings = warnings;
    this.column = column;
  }

  Optional<LoadedRule> load(YamlFields rule) {
    String engine = rule.requiredText("engine");
    Optional<YamlNode> implementation = rule.node("implementation");
    if (implementation.isEmpty()) {
      rule.problem("implementation", "'implementation' is required");
      return Optional.empty();
    }
    if (!engine.equalsIgnoreCase("penstock")) {
      return Optional.of(
          new LoadedRule("custom", new OtherEngine(engine, withoutLines(implementation.get()))));
    }
    YamlFields own = rule.mapping("implementation");
    own.requiredText("metric");
    Optional<String> metric =
        own.parsed("metric", ScalarParsers.oneOf(METRICS, "a metric of Penstock's"));
    Optional<RuleCondition> constraint = metric.flatMap(name -> constraint(name, own));
    if (metric.isPresent()) {
      own.refuseUnknownKeys();
    }
    return constraint.map(it -> new LoadedRule(metric.orElseThrow(), it));
  }

  private Optional<RuleCondition> constraint(String metric, YamlFields own) {
    if (column.isPresent()
        && (metric.equals("rowCountChange") || metric.equals("reconciliation"))) {
      own.problem(
          "metric", metric + " is about whole rows; move the rule to the object's 'quality'");
    }
    return switch (metric) {
      case "reconciliation" -> Optional.of(new CountsReconcile());
      case "rowCountChange" -> {
        int last = own.integer("last", 1, MAX_HISTORY).orElse(1);
        yield ThresholdLoader.load(own, warnings)
            .map(threshold -> new CountChange(last, threshold));
      }
      case "controlTotal" ->
          Optional.of(
              new ControlTotal(
                  own.requiredText("name"),
                  column.isEmpty()
                      ? Optional.empty()
                      : numeric(metric, own).map(it -> new MinMaxSum(it, true))));
      case "freshness" -> freshness(own);
      default -> {
        FigureLimit.Kind kind = FigureLimit.Kind.valueOf(metric.toUpperCase(Locale.ROOT));
        boolean summed = kind == FigureLimit.Kind.SUM || kind == FigureLimit.Kind.MEAN;
        Optional<RuleThreshold> threshold = ThresholdLoader.load(own, warnings);
        yield numeric(metric, own)
            .flatMap(
                it ->
                    threshold.map(
                        limit -> new FigureLimit(new MinMaxSum(it, summed), kind, limit)));
      }
    };
  }

  private Optional<RuleCondition> freshness(YamlFields own) {
    own.requiredText("within");
    Optional<Duration> within =
        own.parsed(
            "within", text -> ValueParsers.duration(text, Duration.ZERO, Duration.ofDays(3660)));
    Optional<DataColumn> dated =
        column.filter(it -> it.type() == LogicalType.DATE || it.type() == LogicalType.TIMESTAMP);
    if (dated.isEmpty()) {
      own.problem(
          "metric",
          "freshness needs to be under a property whose logicalType is date or timestamp");
    }
    return dated.flatMap(it -> within.map(age -> new MaxAge(new MinMaxSum(it, false), age)));
  }

  private Optional<DataColumn> numeric(String metric, YamlFields own) {
    Optional<DataColumn> numeric = column.filter(it -> it.type().isNumeric());
    if (numeric.isEmpty()) {
      own.problem(
          "metric",
          metric + " needs to be under a property whose logicalType is integer or number");
    }
    return numeric;
  }

  /** Spells a node without its line numbers, so that moving a rule does not change it. */
  private static String withoutLines(YamlNode node) {
    if (node instanceof YamlNode.YamlMapping mapping) {
      return mapping.entries().entrySet().stream()
          .map(entry -> entry.getKey() + ": " + withoutLines(entry.getValue().value()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    return node instanceof YamlNode.YamlSequence list
        ? list.items().stream().map(CustomLoader::withoutLines).collect(joining(", ", "[", "]"))
        : String.valueOf(((YamlNode.YamlScalar) node).text());
  }
}
