package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.TimeFormats;
import dev.penstock.quality.internal.value.TimeSpelling;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads one property's {@code logicalType}, and how its values are spelled. */
final class TypeLoader {
  private static final List<String> WORDS =
      List.of(
          "string integer number boolean date timestamp time object array map vector".split(" "));

  private final YamlFields fields;
  private final YamlFields options;
  private final LoadWarnings warnings;
  private final Optional<String> word;
  private final LogicalType type;
  private final TimeSpelling spelling;

  TypeLoader(YamlFields fields, LoadWarnings warnings) {
    this.fields = fields;
    this.warnings = warnings;
    options = fields.mapping("logicalTypeOptions");
    word = fields.parsed("logicalType", ScalarParsers.oneOf(WORDS, "an ODCS type"));
    type = typeOf(word, fields, options);
    spelling = type.isTemporal() ? spellingOf(type, options, warnings) : TimeSpelling.ISO;
  }

  LogicalType type() {
    return type;
  }

  TimeSpelling spelling() {
    return spelling;
  }

  void addRules(LoadedProperty property, RuleList rules) {
    if (word.isPresent()) {
      rules.addImplied(property, "type", new ValueRule.OfType());
      new OptionsLoader(options, property, rules, warnings).load(word.get().equals("vector"));
    } else if (fields.has("logicalTypeOptions") && !fields.has("logicalType")) {
      fields.problem("logicalTypeOptions", "'logicalTypeOptions' needs a 'logicalType'");
    }
  }

  private static LogicalType typeOf(Optional<String> word, YamlFields fields, YamlFields options) {
    String implied =
        fields.has("items")
            ? "array"
            : fields.has("map") || !fields.mappings("properties").isEmpty() ? "object" : "any";
    return switch (word.orElse(implied)) {
      case "map" -> LogicalType.OBJECT;
      case "vector" -> LogicalType.ARRAY;
      // ODCS v3.0 has no timestamp, and says date for it.
      case "date" -> {
        Optional<String> format = options.text("format").flatMap(TimeFormats::normalize);
        Supplier<Boolean> byType =
            () -> fields.text("physicalType").orElse("").matches("(?i)(timestamp|datetime).*");
        boolean timed = format.map(TimeFormats::hasHours).orElseGet(byType);
        yield timed ? LogicalType.TIMESTAMP : LogicalType.DATE;
      }
      default -> LogicalType.valueOf(word.orElse(implied).toUpperCase(Locale.ROOT));
    };
  }

  private static TimeSpelling spellingOf(
      LogicalType type, YamlFields options, LoadWarnings warnings) {
    Optional<String> format =
        options
            .text("format")
            .flatMap(TimeFormats::normalize)
            .filter(text -> !(type == LogicalType.DATE && text.equals("yyyy-MM-dd")));
    if (format.isPresent() && !TimeFormats.isUsable(format.get(), type)) {
      options.problem(
          "format",
          "format %s is not a DateTimeFormatter pattern for a whole %s, such as dd.MM.yyyy or HH:mm"
              .formatted(SafeText.quote(format.get()), type.word()));
      format = Optional.empty();
    }
    boolean isoStated = type != LogicalType.TIME && format.isEmpty() && options.has("format");
    if (type == LogicalType.DATE) {
      return new TimeSpelling(format, Optional.empty(), Optional.empty(), isoStated);
    }
    if (type == LogicalType.TIME && options.has("defaultTimezone")) {
      warnings.add(
          options.line("defaultTimezone"),
          "a time has no date, so a zone gives it no offset; it is compared as written");
    }
    return new TimeSpelling(
        format,
        options.bool("timezone"),
        options.parsed("defaultTimezone", TypeLoader::zone),
        isoStated);
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "is not a zone id" + SpellingHint.hint(text, ZoneId.getAvailableZoneIds()), e);
    }
  }
}
