package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.QueryText;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the {@code quality} list of a schema object or a property into rules. */
final class QualityLoader {
  private static final List<String> TYPES = List.of("library", "text", "sql", "custom");

  /** A rule's constraint, with the word from which its id is derived. */
  record LoadedRule(String word, RuleCondition constraint) {}

  private final ObjectLoader object;
  private final Optional<LoadedProperty> property;

  /** The {@code property} is empty for the rules of a schema object. */
  QualityLoader(ObjectLoader object, Optional<LoadedProperty> property) {
    this.object = object;
    this.property = property;
  }

  void loadAll(YamlFields owner) {
    // One of the standard's own examples leaves the list out around a single rule.
    boolean single =
        owner.node("quality").filter(YamlNode.YamlMapping.class::isInstance).isPresent();
    (single ? List.of(owner.mapping("quality")) : owner.mappings("quality")).forEach(this::load);
  }

  private void load(YamlFields rule) {
    Optional<String> given = rule.parsed("type", ScalarParsers.oneOf(TYPES, "a type of rule"));
    if (given.isPresent() || !rule.has("type")) {
      String type = given.orElse("library");
      refuseKeysOfOtherTypes(rule, type);
      Optional<LoadedRule> loaded =
          switch (type) {
            case "text" -> Optional.empty();
            case "sql" -> loadSql(rule);
            case "custom" ->
                new CustomLoader(object.warnings(), property.map(LoadedProperty::column))
                    .load(rule);
            default -> new MetricLoader(object, property.map(LoadedProperty::column), rule).load();
          };
      loaded.ifPresent(it -> add(rule, it));
    }
    // Keys of other rule types are marked as read, so that only misspellings are called unknown.
    ThresholdLoader.given(rule);
    Stream.concat(
            TYPES.stream().flatMap(QualityLoader::keysOf), Stream.of("id", "name", "severity"))
        .forEach(rule::node);
    DescriptiveKeys.RULE.refuseOthers(rule);
  }

  private Optional<LoadedRule> loadSql(YamlFields rule) {
    String query = QueryText.trim(rule.requiredText("query"));
    Optional<String> name = property.map(it -> it.column().root().name());
    if (name.isEmpty() && QueryText.namesProperty(query)) {
      rule.problem(
          "query", "{property} needs a column; move the rule under one of the 'properties'");
    }
    DataMetric.SqlQuery metric = new DataMetric.SqlQuery(query, name);
    RuleCondition refused =
        new RuleCondition.NotSupported(
            "the query has a semicolon that may start a second statement");
    return ThresholdLoader.load(rule, object.warnings())
        .map(
            it ->
                QueryText.isOneStatement(query) ? new RuleCondition.SqlLimit(metric, it) : refused)
        .map(condition -> new LoadedRule("sql", condition));
  }

  private void add(YamlFields rule, LoadedRule loaded) {
    Optional<String> own = rule.text("id").map(String::strip).filter(id -> !id.isEmpty());
    String id =
        own.orElse(
            property.map(it -> it.id(loaded.word())).orElse(RuleList.snakeCase(loaded.word())));
    int line = rule.line(rule.has("metric") ? "metric" : "type");
    object
        .rules()
        .add(new TableRule(id, severity(rule), loaded.constraint(), line), own.isPresent());
  }

  private Severity severity(YamlFields rule) {
    String word = rule.text("severity").orElse("error");
    for (Severity severity : Severity.values()) {
      if (severity.name().equalsIgnoreCase(word)) {
        return severity;
      }
    }
    String outcome = "is not error, warning or info, so the rule blocks as error does";
    object.warnings().add(rule.line("severity"), "severity '" + word + "' " + outcome);
    return Severity.ERROR;
  }

  private static void refuseKeysOfOtherTypes(YamlFields rule, String type) {
    for (String other : TYPES) {
      keysOf(other)
          .filter(key -> !other.equals(type) && rule.has(key))
          .forEach(key -> rule.problem(key, "'" + key + "' needs 'type: " + other + "'"));
    }
    if ((type.equals("text") || type.equals("custom")) && !ThresholdLoader.given(rule).isEmpty()) {
      String advice = type.equals("text") ? "" : "; move it into the 'implementation'";
      rule.problem("type", "a rule of type " + type + " takes no operator" + advice);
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
}
