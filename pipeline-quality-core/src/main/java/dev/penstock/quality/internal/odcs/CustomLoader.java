package dev.penstock.quality.internal.odcs;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Threshold;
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

  private final Warnings warnings;
  private final Optional<Column> column;

  CustomLoader(Warnings warnings, Optional<Column> column) {
    this.warnings = warnings;
    this.column = column;
  }

  Optional<QualityLoader.Loaded> load(YamlFields rule) {
    String engine = rule.requiredText("engine");
    Optional<YamlNode> implementation = rule.node("implementation");
    if (implementation.isEmpty()) {
      rule.problem("implementation", "'implementation' is required");
      return Optional.empty();
    }
    if (!engine.equalsIgnoreCase("penstock")) {
      return Optional.of(
          new QualityLoader.Loaded(
              "custom", new Constraint.Foreign(engine, withoutLines(implementation.get()))));
    }
    YamlFields own = rule.mapping("implementation");
    own.requiredText("metric");
    Optional<String> metric = own.parsed("metric", Words.oneOf(METRICS, "a metric of Penstock's"));
    Optional<Constraint> constraint = metric.flatMap(name -> constraint(name, own));
    if (metric.isPresent()) {
      own.refuseUnknownKeys();
    }
    return constraint.map(it -> new QualityLoader.Loaded(metric.orElseThrow(), it));
  }

  private Optional<Constraint> constraint(String metric, YamlFields own) {
    if (column.isPresent()
        && (metric.equals("rowCountChange") || metric.equals("reconciliation"))) {
      own.problem(
          "metric", metric + " is about whole rows; move the rule to the object's 'quality'");
    }
    return switch (metric) {
      case "reconciliation" -> Optional.of(new Constraint.Reconciles());
      case "rowCountChange" -> {
        int last = own.integer("last", 1, MAX_HISTORY).orElse(1);
        yield ThresholdLoader.load(own, warnings)
            .map(threshold -> new Constraint.Change(last, threshold));
      }
      case "controlTotal" ->
          Optional.of(
              new Constraint.ControlTotal(
                  own.requiredText("name"),
                  column.isEmpty()
                      ? Optional.empty()
                      : numeric(metric, own).map(it -> new Metric.Aggregate(it, true))));
      case "freshness" -> freshness(own);
      default -> {
        Constraint.Figure.Kind kind =
            Constraint.Figure.Kind.valueOf(metric.toUpperCase(Locale.ROOT));
        boolean summed = kind == Constraint.Figure.Kind.SUM || kind == Constraint.Figure.Kind.MEAN;
        Optional<Threshold> threshold = ThresholdLoader.load(own, warnings);
        yield numeric(metric, own)
            .flatMap(
                it ->
                    threshold.map(
                        limit ->
                            new Constraint.Figure(new Metric.Aggregate(it, summed), kind, limit)));
      }
    };
  }

  private Optional<Constraint> freshness(YamlFields own) {
    own.requiredText("within");
    Optional<Duration> within =
        own.parsed("within", text -> ValueParsers.duration(text, Duration.ZERO, Duration.ofDays(3660)));
    Optional<Column> dated =
        column.filter(it -> it.type() == LogicalType.DATE || it.type() == LogicalType.TIMESTAMP);
    if (dated.isEmpty()) {
      own.problem(
          "metric",
          "freshness needs to be under a property whose logicalType is date or timestamp");
    }
    return dated.flatMap(
        it -> within.map(age -> new Constraint.Fresh(new Metric.Aggregate(it, false), age)));
  }

  private Optional<Column> numeric(String metric, YamlFields own) {
    Optional<Column> numeric = column.filter(it -> it.type().isNumeric());
    if (numeric.isEmpty()) {
      own.problem(
          "metric",
          metric + " needs to be under a property whose logicalType is integer or number");
    }
    return numeric;
  }

  /** Text that stays the same when the rule moves within its file. */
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
