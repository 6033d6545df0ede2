package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.RuleCondition;
import dev.penstock.quality.internal.model.TableRule;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.internal.spec.ValueParsers;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns each {@code latency} among a contract's {@code slaProperties} into a freshness rule that
 * warns. ODCS leaves the form of these entries open, so none of them keeps a contract from loading.
 */
record LatencyLoader(List<ObjectLoader> objects, LoadWarnings warnings) {
  private static final Pattern LATENCY = Pattern.compile("(?i)latency|ly|freshness");
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,10}(?:\\.\\d{1,9})?) ?([a-z]+)");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms|milliseconds?", Duration.ofMillis(1),
          "s|secs?|seconds?", Duration.ofSeconds(1),
          "m|mins?|minutes?", Duration.ofMinutes(1),
          "h|hrs?|hours?", Duration.ofHours(1),
          "d|days?", Duration.ofDays(1),
          "w|wks?|weeks?", Duration.ofDays(7),
          "mo|months?", Duration.ofDays(31),
          "y|yrs?|years?", Duration.ofDays(366));

  void load(YamlFields contract) {
    Optional<String> fallback = contract.node("slaDefaultElement").flatMap(LatencyLoader::text);
    if (!(contract.node("slaProperties").orElse(null) instanceof YamlNode.YamlSequence entries)) {
      return;
    }
    for (YamlNode entry : entries.items()) {
      if (text(entry, "property").filter(LATENCY.asMatchPredicate()).isPresent()) {
        text(entry, "element")
            .or(() -> fallback)
            .ifPresentOrElse(
                elements ->
                    Stream.of(elements.split(",", -1)).forEach(it -> load(entry, it.strip())),
                () ->
                    warnings.add(
                        entry.line(), "the latency names no element, so it is not checked"));
      }
    }
  }

  private void load(YamlNode entry, String element) {
    for (ObjectLoader object : objects) {
      Optional<LoadedProperty> property =
          Stream.concat(
                  object.names().stream()
                      .filter(name -> element.startsWith(name + "."))
                      .map(name -> element.substring(name.length() + 1)),
                  Stream.of(element).filter(bare -> objects.size() == 1))
              .flatMap(name -> object.find(name).stream())
              .findFirst();
      if (property.isPresent()) {
        RuleCondition fresh = constraint(entry, property.get().column());
        String id = property.get().id("latency");
        object.rules().add(new TableRule(id, Severity.WARNING, fresh, entry.line()), false);
        return;
      }
    }
    warnings.add(
        entry.line(),
        "the latency is not checked, as its element "
            + SafeText.quote(element)
            + " is no property of the contract; write it as object.property");
  }

  private static RuleCondition constraint(YamlNode entry, DataColumn column) {
    if (column.type() != LogicalType.DATE && column.type() != LogicalType.TIMESTAMP) {
      return new RuleCondition.NotSupported(
          "a latency needs an element whose logicalType is date or timestamp");
    }
    return duration(text(entry, "value").orElse("") + text(entry, "unit").orElse(""))
        .<RuleCondition>map(
            within -> new RuleCondition.MaxAge(new DataMetric.MinMaxSum(column, false), within))
        .orElseGet(
            () ->
                new RuleCondition.NotSupported(
                    "a latency needs a value and a unit, such as 4 and d, of at most 100 years"));
  }

  /** Reads a number with its unit, or ISO 8601 such as PT4H. */
  private static Optional<Duration> duration(String text) {
    Matcher amount = AMOUNT.matcher(text.toLowerCase(Locale.ROOT));
    String iso = text;
    for (Map.Entry<String, Duration> unit : UNITS.entrySet()) {
      if (amount.matches() && amount.group(2).matches(unit.getKey())) {
        BigDecimal each = BigDecimal.valueOf(unit.getValue().toMillis(), 3);
        BigDecimal seconds = new BigDecimal(amount.group(1)).multiply(each);
        iso = "PT" + seconds.setScale(3, RoundingMode.FLOOR) + "S";
      }
    }
    try {
      return Optional.of(ValueParsers.period(iso));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> text(YamlNode entry, String key) {
    return entry instanceof YamlNode.YamlMapping mapping
        ? Optional.ofNullable(mapping.entries().get(key)).flatMap(it -> text(it.value()))
        : Optional.empty();
  }

  private static Optional<String> text(YamlNode node) {
    return node instanceof YamlNode.YamlScalar scalar
        ? Optional.ofNullable(scalar.text())
        : Optional.empty();
  }
}
