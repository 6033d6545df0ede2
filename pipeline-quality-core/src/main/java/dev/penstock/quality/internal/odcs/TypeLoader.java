package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.Bound;
import dev.penstock.quality.internal.model.Constraint;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.value.Value;
import dev.penstock.runtime.internal.yaml.Fields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns one property's {@code logicalType} and {@code logicalTypeOptions} into rules. */
final class TypeLoader {
  private static final List<String> TYPES =
      List.of(
          "string",
          "integer",
          "number",
          "boolean",
          "date",
          "timestamp",
          "time",
          "object",
          "array",
          "map",
          "vector");

  private final Fields fields;
  private final Fields options;
  private final Optional<String> word;
  private final Optional<LogicalType> type;

  TypeLoader(Fields fields) {
    this.fields = fields;
    this.options = fields.mapping("logicalTypeOptions");
    this.word = fields.parsed("logicalType", Words.oneOf(TYPES, "an ODCS type"));
    this.type =
        Stream.of(LogicalType.values())
            .filter(known -> known.name().equalsIgnoreCase(word.orElse("")))
            .findFirst();
  }

  /** The type as which the column's values can be compared. */
  LogicalType comparedAs() {
    return type.filter(known -> respelling().isEmpty()).orElse(LogicalType.STRING);
  }

  void addRules(Property property, RuleList rules) {
    if (word.isEmpty()) {
      if (fields.has("logicalTypeOptions") && !fields.has("logicalType")) {
        fields.problem("logicalTypeOptions", "'logicalTypeOptions' needs a 'logicalType'");
      }
      return;
    }
    if (type.isPresent() && respelling().isEmpty()) {
      rules.imply(property.id("type"), new Constraint.Typed(property.column()));
    } else {
      rules.unsupported(
          fields.line("logicalType"), property.id("type"), subject("type " + word.get(), property));
    }
    if (isTemporal() || is(LogicalType.INTEGER) || is(LogicalType.NUMBER)) {
      addBounds(
          property, rules, "minimum", "exclusiveMinimum", Bound.MINIMUM, Bound.EXCLUSIVE_MINIMUM);
      addBounds(
          property, rules, "maximum", "exclusiveMaximum", Bound.MAXIMUM, Bound.EXCLUSIVE_MAXIMUM);
    }
    for (String option : unsupportedOptions(word.get())) {
      if (demands(option)) {
        rules.unsupported(
            options.line(option),
            property.id(option.equals("required") ? "requiredProperties" : option),
            "the option " + option + " of " + property.name());
      }
    }
    options.refuseUnknownKeys();
  }

  private void addBounds(
      Property property, RuleList rules, String key, String strictKey, Bound bound, Bound strict) {
    // In ODCS v3.0 the exclusive key is a flag on the inclusive one, not a limit of its own.
    Optional<String> flag = options.text(strictKey).filter(text -> text.matches("(?i)true|false"));
    if (flag.filter("true"::equalsIgnoreCase).isPresent()) {
      if (!options.has(key)) {
        options.problem(strictKey, "'" + strictKey + ": true' needs a '" + key + "'");
      }
      addBound(property, rules, key, strict);
      return;
    }
    addBound(property, rules, key, bound);
    if (flag.isEmpty()) {
      addBound(property, rules, strictKey, strict);
    }
  }

  private void addBound(Property property, RuleList rules, String key, Bound bound) {
    if (!options.has(key)) {
      return;
    }
    String id = property.id(bound.name());
    if (respelling().isPresent()) {
      rules.unsupported(options.line(key), id, subject(key, property));
      return;
    }
    options
        .parsed(key, this::limit)
        .ifPresent(
            limit -> rules.imply(id, new Constraint.Bounded(property.column(), bound, limit)));
  }

  private String limit(String text) {
    if (!isTemporal()) {
      return Words.number(text).toString();
    }
    if (Value.read(comparedAs(), text) instanceof Value.Exact) {
      return text.strip();
    }
    throw new IllegalArgumentException("is not " + comparedAs().description());
  }

  /** The option, if any, under which reading the column as plain ISO 8601 would misjudge it. */
  private Optional<String> respelling() {
    return word.map(TypeLoader::unsupportedOptions).orElse(List.of()).stream()
        .filter(option -> isTemporal() && !option.equals("timezone") && demands(option))
        .findFirst();
  }

  /** Whether an option is given and asks for more than the type itself does. */
  private boolean demands(String option) {
    boolean isoDate =
        is(LogicalType.DATE) && options.text(option).filter("yyyy-MM-dd"::equals).isPresent();
    return options.has(option) && !isoDate;
  }

  private String subject(String what, Property property) {
    return "the %s of %s%s"
        .formatted(what, property.name(), respelling().map(" under its "::concat).orElse(""));
  }

  private boolean isTemporal() {
    return is(LogicalType.DATE) || is(LogicalType.TIMESTAMP) || is(LogicalType.TIME);
  }

  private boolean is(LogicalType candidate) {
    return type.equals(Optional.of(candidate));
  }

  private static List<String> unsupportedOptions(String type) {
    return switch (type) {
      case "string" -> List.of("minLength", "maxLength", "pattern", "format");
      case "integer", "number" -> List.of("multipleOf", "format");
      case "date" -> List.of("format");
      case "timestamp", "time" -> List.of("format", "timezone", "defaultTimezone");
      case "object" -> List.of("minProperties", "maxProperties", "required");
      case "array" -> List.of("minItems", "maxItems", "uniqueItems");
      case "vector" ->
          List.of(
              "dimensions",
              "elementType",
              "distanceMetric",
              "normalized",
              "embeddingModel",
              "embeddingModelVersion");
      default -> List.of();
    };
  }
}
