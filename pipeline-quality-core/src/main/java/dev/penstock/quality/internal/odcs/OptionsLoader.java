package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.BoundSide;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.TimeSpelling;
import dev.penstock.quality.internal.value.ValueReader;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Turns one property's {@code logicalTypeOptions} into rules. */
final class OptionsLoader {
  private static final List<String> NUMBER_FORMATS =
      List.of("i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128", "f32", "f64");

  private final YamlFields options;
  private final LoadedProperty property;
  private final RuleList rules;
  private final LoadWarnings warnings;
  private final LogicalType type;

  OptionsLoader(
      YamlFields options, LoadedProperty property, RuleList rules, LoadWarnings warnings) {
    this.options = options;
    this.property = property;
    this.rules = rules;
    this.warnings = warnings;
    type = property.column().type();
  }

  void load(boolean vector) {
    if (vector) {
      loadVector();
      return;
    }
    switch (type) {
      case STRING -> loadString();
      case INTEGER, NUMBER -> loadNumber();
      case DATE, TIMESTAMP, TIME -> loadBounds();
      case ARRAY -> {
        loadSizes("minItems", "maxItems");
        options
            .bool("uniqueItems")
            .filter(on -> on)
            .ifPresent(
                on -> rules.addImplied(property, "uniqueItems", new ValueRule.DistinctItems()));
      }
      case OBJECT -> {
        loadSizes("minProperties", "maxProperties");
        if (!options.texts("required").isEmpty()) {
          rules.addImplied(
              property,
              "requiredProperties",
              new ValueRule.HasProperties(Set.copyOf(options.texts("required"))));
        }
      }
      case ANY, BOOLEAN -> {}
    }
    options.refuseUnknownKeys();
  }

  private void loadString() {
    loadSizes("minLength", "maxLength");
    PatternLoader.load(options, warnings)
        .ifPresent(it -> rules.addImplied(property, "pattern", it));
    options.text("format").ifPresent(format -> loadFormat(format.toLowerCase(Locale.ROOT)));
  }

  private void loadFormat(String format) {
    Optional<ValueRule> demand = StringFormats.demand(format);
    demand.ifPresent(it -> rules.addImplied(property, "format", it));
    if (demand.isEmpty() && !StringFormats.FREE.contains(format)) {
      warnings.add(
          options.line("format"),
          "the format %s is not checked; use a 'pattern', or one of %s"
              .formatted(SafeText.quote(format), StringFormats.names()));
    }
  }

  private void loadNumber() {
    loadBounds();
    options
        .parsed("multipleOf", OptionsLoader::positive)
        .ifPresent(
            divisor -> rules.addImplied(property, "multipleOf", new ValueRule.MultipleOf(divisor)));
    options
        .parsed("format", ScalarParsers.oneOf(NUMBER_FORMATS, "a format of numbers"))
        .ifPresent(format -> rules.addImplied(property, "format", fits(format)));
  }

  private static ValueRule[] fits(String format) {
    int bits = Integer.parseInt(format.substring(1));
    if (format.startsWith("f")) {
      return new ValueRule[] {new ValueRule.FitsFloat(bits)};
    }
    BigDecimal span = BigDecimal.valueOf(2).pow(format.startsWith("u") ? bits : bits - 1);
    BigDecimal min = format.startsWith("u") ? BigDecimal.ZERO : span.negate();
    BigDecimal max = span.subtract(BigDecimal.ONE);
    return new ValueRule[] {
      new ValueRule.ValueBound(BoundSide.MINIMUM, min, min.toString()),
      new ValueRule.ValueBound(BoundSide.MAXIMUM, max, max.toString())
    };
  }

  private void loadVector() {
    Optional<Integer> size = options.integer("dimensions", 1, Integer.MAX_VALUE);
    if (size.isPresent()) {
      ValueRule least = new ValueRule.SizeBound(BoundSide.MINIMUM, size.get());
      ValueRule most = new ValueRule.SizeBound(BoundSide.MAXIMUM, size.get());
      rules.addImplied(property, "dimensions", least, most);
    }
    Optional<DataColumn> vector = Optional.of(property.column());
    DataColumn items =
        new DataColumn(vector, DataColumn.PathStep.ITEMS, "", LogicalType.NUMBER, TimeSpelling.ISO);
    rules.addImplied(
        property.id("elements"),
        RuleCondition.CountLimit.none(items, new ValueRule.NotNull(), new ValueRule.OfType()));
    options
        .bool("normalized")
        .filter(on -> on)
        .ifPresent(on -> rules.addImplied(property, "normalized", new ValueRule.UnitLength()));
    options.refuseUnknownKeys(
        "elementType", "distanceMetric", "embeddingModel", "embeddingModelVersion");
  }

  private void loadSizes(String minKey, String maxKey) {
    options
        .integer(minKey, 0, Integer.MAX_VALUE)
        .ifPresent(
            min ->
                rules.addImplied(
                    property, minKey, new ValueRule.SizeBound(BoundSide.MINIMUM, min)));
    options
        .integer(maxKey, 0, Integer.MAX_VALUE)
        .ifPresent(
            max ->
                rules.addImplied(
                    property, maxKey, new ValueRule.SizeBound(BoundSide.MAXIMUM, max)));
  }

  private void loadBounds() {
    loadBounds("minimum", "exclusiveMinimum", BoundSide.MINIMUM, BoundSide.EXCLUSIVE_MINIMUM);
    loadBounds("maximum", "exclusiveMaximum", BoundSide.MAXIMUM, BoundSide.EXCLUSIVE_MAXIMUM);
  }

  private void loadBounds(String key, String strictKey, BoundSide bound, BoundSide strict) {
    // In ODCS v3.0 the exclusive key is a flag on the inclusive one, not a limit of its own.
    Optional<String> flag = options.text(strictKey).filter(text -> text.matches("(?i)true|false"));
    if (flag.filter("true"::equalsIgnoreCase).isPresent()) {
      if (!options.has(key)) {
        options.problem(strictKey, "'" + strictKey + ": true' needs a '" + key + "'");
      }
      loadBound(key, strict);
      return;
    }
    loadBound(key, bound);
    if (flag.isEmpty()) {
      loadBound(strictKey, strict);
    }
  }

  private void loadBound(String key, BoundSide bound) {
    options
        .parsed(key, text -> new ValueRule.ValueBound(bound, limit(text), text.strip()))
        .ifPresent(demand -> rules.addImplied(property, bound.name(), demand));
  }

  private BigDecimal limit(String text) {
    if (type.isNumeric()) {
      return ScalarParsers.number(text);
    }
    if (new ValueReader(type, property.column().spelling()).readStated(text)
        instanceof ParsedValue.ExactValue exact) {
      return exact.number();
    }
    throw new IllegalArgumentException("is not " + type.description());
  }

  private static BigDecimal positive(String text) {
    BigDecimal number = ScalarParsers.number(text);
    if (number.signum() <= 0) {
      throw new IllegalArgumentException("is not above 0");
    }
    return number;
  }
}
