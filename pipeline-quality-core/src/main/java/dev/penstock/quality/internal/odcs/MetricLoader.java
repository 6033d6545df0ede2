package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.RuleThreshold;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads one rule of the standard's library, under its present name or an older one. */
final class MetricLoader {
  private static final Pattern PERCENT = Pattern.compile("(?i)%|pct|per ?cent(age)?s?");
  private static final Pattern ROWS = Pattern.compile("(?i)(row|record|value|count)s?");

  /** Units that may mean a share, such as a misspelt "percent". They are refused as ambiguous. */
  private static final Pattern SHARE =
      Pattern.compile(
          "(?i)[%‰]|\\b(perc|p[ercnt]{4}|pct|ppm|ratio|rate|fraction|share|proportion)");

  private static final List<String> METRICS =
      List.of("nullValues", "missingValues", "invalidValues", "duplicateValues", "rowCount");

  /** ODCS v3.0 says {@code rule} for {@code metric}, and has no closed list of them. */
  private static final Map<String, String> OLDER =
      Map.of(
          "null(values|count|check|percent)|notnull", "nullValues",
          "missing(values|count|percent)", "missingValues",
          "invalid(values|count|percent)|validvalues", "invalidValues",
          "duplicate(values|count|percent)|unique(ness)?(check)?", "duplicateValues",
          "rowcount|countcheck", "rowCount");

  private final ObjectLoader object;
  private final Optional<DataColumn> column;
  private final YamlFields rule;
  private final YamlFields arguments;

  MetricLoader(ObjectLoader object, Optional<DataColumn> column, YamlFields rule) {
    this.object = object;
    this.column = column;
    this.rule = rule;
    arguments = rule.mapping("arguments");
  }

  Optional<QualityLoader.LoadedRule> load() {
    if (rule.has("rule") && !rule.has("metric")) {
      return rule.text("rule").flatMap(this::loadOlder);
    }
    if (!rule.has("metric")) {
      if (!rule.has("type") && ThresholdLoader.given(rule).isEmpty()) {
        return unsupported("rule", "the rule has neither a metric nor 'type: text'");
      }
      rule.problem("metric", "the rule needs a 'metric', or a 'type' of text, sql or custom");
      return Optional.empty();
    }
    if (rule.has("rule") && !rule.text("rule").equals(rule.text("metric"))) {
      rule.problem("rule", "'rule' is the old name of 'metric'; keep only one of them");
    }
    if (rule.has("validValues")) {
      rule.problem("validValues", "'validValues' belongs in the 'arguments' of invalidValues");
    }
    Optional<RuleThreshold> threshold = ThresholdLoader.load(rule, object.warnings());
    return rule.parsed("metric", ScalarParsers.oneOf(METRICS, "an ODCS metric"))
        .flatMap(metric -> load(metric, threshold, false));
  }

  private Optional<QualityLoader.LoadedRule> loadOlder(String name) {
    String letters = name.replace("_", "").toLowerCase(Locale.ROOT);
    Optional<String> metric =
        OLDER.entrySet().stream()
            .filter(entry -> letters.matches(entry.getKey()))
            .map(Map.Entry::getValue)
            .findFirst();
    boolean bare = ThresholdLoader.given(rule).isEmpty();
    if (metric.isEmpty() || (bare && metric.get().equals("rowCount"))) {
      return unsupported(
          name,
          "the rule "
              + SafeText.quote(name)
              + (metric.isEmpty() ? " is not one that Penstock knows" : " has no operator"));
    }
    if (rule.has("validValues") && !metric.get().equals("invalidValues")) {
      rule.problem("validValues", "'validValues' belongs to 'rule: validValues'");
    }
    return load(
        metric.get(),
        bare ? Optional.of(RuleThreshold.NONE) : ThresholdLoader.load(rule, object.warnings()),
        letters.endsWith("percent"));
  }

  private Optional<QualityLoader.LoadedRule> load(
      String metric, Optional<RuleThreshold> threshold, boolean percentByName) {
    boolean percent = rule.parsed("unit", this::isPercent).orElse(percentByName);
    Optional<RuleCondition> constraint;
    if (metric.equals("rowCount")) {
      if (percent) {
        rule.problem(
            "unit", "rowCount has no percentage; for a change, use Penstock's rowCountChange");
      }
      constraint = threshold.map(RuleCondition.RowCount::new);
    } else {
      constraint =
          counted(metric)
              .flatMap(
                  counted ->
                      threshold.map(it -> new RuleCondition.CountLimit(counted, it, percent)));
    }
    arguments.refuseUnknownKeys();
    return constraint.map(it -> new QualityLoader.LoadedRule(metric, it));
  }

  /** ODCS allows any unit, and gives a meaning only to rows and percent. */
  private boolean isPercent(String unit) {
    if (PERCENT.matcher(unit.strip()).matches()) {
      return true;
    }
    if (SHARE.matcher(unit).find()) {
      throw new IllegalArgumentException("may be a share or a count; write percent or rows");
    }
    if (!ROWS.matcher(unit.strip()).matches()) {
      object
          .warnings()
          .add(
              rule.line("unit"),
              "the unit " + SafeText.quote(unit) + " is taken as a count of rows");
    }
    return false;
  }

  private Optional<DataMetric> counted(String metric) {
    if (metric.equals("duplicateValues")) {
      return duplicates();
    }
    if (column.isEmpty()) {
      rule.problem(
          rule.has("metric") ? "metric" : "rule",
          metric + " needs a column; move the rule under one of the 'properties'");
    }
    List<ValueRule> demands =
        switch (metric) {
          case "nullValues" -> List.of(new ValueRule.NotNull());
          case "missingValues" -> {
            Set<String> missing =
                arguments.has(metric) ? ValueLists.read(arguments, metric) : Set.of("");
            yield List.of(new ValueRule.NotNull(), new ValueRule.InList(missing, false));
          }
          default -> validity();
        };
    return column.filter(it -> !demands.isEmpty()).map(it -> new DataMetric.BadValues(it, demands));
  }

  private List<ValueRule> validity() {
    List<ValueRule> demands = new ArrayList<>();
    YamlFields holder = arguments.has("validValues") ? arguments : rule;
    if (holder.has("validValues")) {
      Set<String> values = ValueLists.read(holder, "validValues");
      column.ifPresent(
          it ->
              ValueLists.warnOfOtherTypes(
                  values, it, holder.line("validValues"), object.warnings()));
      demands.add(new ValueRule.InList(values, true));
    }
    PatternLoader.load(arguments, object.warnings()).ifPresent(demands::add);
    if (demands.isEmpty() && !arguments.has("pattern")) {
      rule.problem(
          "arguments", "invalidValues needs 'arguments' with 'validValues', a 'pattern' or both");
    }
    return demands;
  }

  private Optional<DataMetric> duplicates() {
    if (column.isPresent()) {
      return Optional.of(new DataMetric.RepeatedKeys(List.of(column.get()), false));
    }
    List<DataColumn> columns =
        arguments.texts("properties").stream().distinct().map(object::column).toList();
    if (columns.isEmpty()
        || (columns.size() > 1 && !columns.stream().allMatch(DataColumn::isSingle))) {
      rule.problem(
          "arguments",
          "duplicateValues on an object needs 'arguments' with the key's 'properties', none inside an array");
      return Optional.empty();
    }
    return Optional.of(new DataMetric.RepeatedKeys(columns, false));
  }

  private static Optional<QualityLoader.LoadedRule> unsupported(String word, String cause) {
    return Optional.of(new QualityLoader.LoadedRule(word, new RuleCondition.NotSupported(cause)));
  }
}
