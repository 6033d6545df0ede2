package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.Rule;
import dev.penstock.quality.internal.model.Threshold;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.yaml.Fields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the {@code quality} list of a schema object or a property into rules. */
final class QualityLoader {
  private static final List<String> TYPES = List.of("library", "text", "sql", "custom");
  private static final List<String> UNITS = List.of("rows", "percent");
  private static final List<String> METRICS =
      List.of("nullValues", "missingValues", "invalidValues", "duplicateValues", "rowCount");

  private final RuleList rules;
  private final Warnings warnings;
  private final @Nullable Property property;

  /** The {@code property} is null for the rules of a schema object. */
  QualityLoader(RuleList rules, Warnings warnings, @Nullable Property property) {
    this.rules = rules;
    this.warnings = warnings;
    this.property = property;
  }

  void loadAll(Fields owner) {
    owner.mappings("quality").forEach(this::load);
  }

  private void load(Fields rule) {
    Optional<String> type = rule.parsed("type", Words.oneOf(TYPES, "a type of rule"));
    if (type.isPresent() || !rule.has("type")) {
      switch (type.orElse("library")) {
        case "text" -> refuseKeysOfOtherTypes(rule, "text");
        case "sql" -> loadSql(rule);
        case "custom" -> loadCustom(rule);
        default -> loadLibrary(rule);
      }
    }
    // Asking for every key that some type of rule has leaves only true misspellings unknown.
    ThresholdLoader.given(rule);
    Stream.concat(
            TYPES.stream().flatMap(QualityLoader::keysOf), Stream.of("id", "name", "severity"))
        .forEach(rule::node);
    DescriptiveKeys.RULE.refuseOthers(rule);
  }

  private void loadSql(Fields rule) {
    refuseKeysOfOtherTypes(rule, "sql");
    rule.requiredText("query");
    ThresholdLoader.operator(rule);
    add(rule, "sql", unsupported("a rule of type sql"));
  }

  private void loadCustom(Fields rule) {
    refuseKeysOfOtherTypes(rule, "custom");
    String engine = rule.requiredText("engine");
    if (!rule.has("implementation")) {
      rule.problem("implementation", "'implementation' is required");
    }
    add(rule, "custom", unsupported("a custom rule for " + engine));
  }

  private void loadLibrary(Fields rule) {
    refuseKeysOfOtherTypes(rule, "library");
    // ODCS v3.0 says 'rule' for 'metric', and has no closed list of them.
    String key = rule.has("rule") && !rule.has("metric") ? "rule" : "metric";
    Optional<String> legacy = key.equals("rule") ? rule.text(key) : Optional.empty();
    if (legacy.isPresent() && METRICS.stream().noneMatch(legacy.get()::equalsIgnoreCase)) {
      add(rule, legacy.get(), unsupported("the rule " + legacy.get()));
      return;
    }
    if (!rule.has(key) && !rule.has("type") && ThresholdLoader.given(rule).isEmpty()) {
      add(rule, "rule", unsupported("a rule with neither a metric nor 'type: text'"));
      return;
    }
    if (!rule.has(key)) {
      rule.problem(key, "the rule needs a 'metric', or a 'type' of text, sql or custom");
      return;
    }
    if (rule.has("rule") && !rule.text("rule").equals(rule.text(key))) {
      rule.problem("rule", "'rule' is the old name of 'metric'; keep only one of them");
    }
    if (rule.has("validValues")) {
      rule.problem("validValues", "'validValues' belongs in the 'arguments' of invalidValues");
    }
    Optional<String> metric = rule.parsed(key, Words.oneOf(METRICS, "an ODCS metric"));
    Optional<Threshold> threshold = ThresholdLoader.load(rule, warnings);
    boolean percent =
        rule.parsed("unit", Words.oneOf(UNITS, "a unit")).filter("percent"::equals).isPresent();
    if (metric.isEmpty()) {
      return;
    }
    rule.mapping("arguments").refuseUnknownKeys(argumentsOf(metric.get()));
    if (metric.get().equals("nullValues") && property == null) {
      rule.problem(key, "nullValues needs a column; move the rule under one of the 'properties'");
    } else if (threshold.isPresent()) {
      add(rule, metric.get(), constraint(metric.get(), threshold.get(), percent));
    }
  }

  private Constraint constraint(String metric, Threshold threshold, boolean percent) {
    if (metric.equals("rowCount")) {
      return percent ? unsupported("rowCount in percent") : new Constraint.RowCount(threshold);
    }
    return metric.equals("nullValues") && property != null
        ? new Constraint.NullValues(property.column(), threshold, percent)
        : unsupported("the metric " + metric);
  }

  private Constraint unsupported(String what) {
    return new Constraint.Unsupported(property == null ? what : what + " on " + property.name());
  }

  private void add(Fields rule, String word, Constraint constraint) {
    Optional<String> own = rule.text("id").map(String::strip).filter(id -> !id.isEmpty());
    String id = own.orElse(property == null ? RuleList.snakeCase(word) : property.id(word));
    int line = rule.line(rule.has("metric") ? "metric" : "type");
    rules.add(line, new Rule(id, severity(rule), constraint), own.isPresent());
  }

  private Severity severity(Fields rule) {
    String word = rule.text("severity").orElse("error");
    for (Severity severity : Severity.values()) {
      if (severity.name().equalsIgnoreCase(word)) {
        return severity;
      }
    }
    warnings.add(
        rule.line("severity"),
        "severity '" + word + "' is not error, warning or info, so the rule blocks as error does");
    return Severity.ERROR;
  }

  private static void refuseKeysOfOtherTypes(Fields rule, String type) {
    for (String other : TYPES) {
      keysOf(other)
          .filter(key -> !other.equals(type) && rule.has(key))
          .forEach(key -> rule.problem(key, "'" + key + "' needs 'type: " + other + "'"));
    }
    if ((type.equals("text") || type.equals("custom")) && !ThresholdLoader.given(rule).isEmpty()) {
      rule.problem("type", "a rule of type " + type + " takes no operator");
    }
  }

  private static Stream<String> keysOf(String type) {
    return switch (type) {
      case "library" -> Stream.of("metric", "arguments", "rule", "validValues");
      case "sql" -> Stream.of("query");
      case "custom" -> Stream.of("engine", "implementation");
      default -> Stream.empty();
    };
  }

  private static String[] argumentsOf(String metric) {
    return switch (metric) {
      case "missingValues" -> new String[] {"missingValues"};
      case "invalidValues" -> new String[] {"validValues", "pattern"};
      case "duplicateValues" -> new String[] {"properties"};
      default -> new String[0];
    };
  }
}
