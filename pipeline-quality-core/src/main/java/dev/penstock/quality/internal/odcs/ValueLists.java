package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ValueReader;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads lists of values. A null in a list is ignored, since nulls have rules of their own. */
final class ValueLists {
  private ValueLists() {}

  static Set<String> read(YamlFields owner, String key) {
    Set<String> values = new LinkedHashSet<>();
    Optional<YamlNode> node = owner.node(key);
    if (node.isPresent()
        && node.get() instanceof YamlNode.YamlSequence list
        && list.items().stream().allMatch(YamlNode.YamlScalar.class::isInstance)) {
      list.items().stream()
          .flatMap(item -> Stream.ofNullable(((YamlNode.YamlScalar) item).text()))
          .forEach(values::add);
    } else if (node.isPresent()) {
      owner.problem(key, "'" + key + "' must be a list of values: [a, b]");
    }
    return values;
  }

  /** A property's {@code enum}, whose items are values or mappings with a {@code value}. */
  static Set<String> enumeration(YamlFields property, DataColumn column, LoadWarnings warnings) {
    Set<String> values = new LinkedHashSet<>();
    if (property.node("enum").orElse(null) instanceof YamlNode.YamlSequence list
        && list.items().stream().anyMatch(YamlNode.YamlMapping.class::isInstance)) {
      for (YamlFields item : property.mappings("enum")) {
        item.text("value").ifPresent(values::add);
        DescriptiveKeys.ENUM_VALUE.refuseOthers(item);
      }
    } else {
      values = read(property, "enum");
    }
    if (property.node("enum").orElse(null) instanceof YamlNode.YamlSequence && values.isEmpty()) {
      property.problem("enum", "'enum' has no value; list those that are valid, or remove it");
    }
    warnOfOtherTypes(values, column, property.line("enum"), warnings);
    return values;
  }

  static void warnOfOtherTypes(
      Set<String> values, DataColumn column, int line, LoadWarnings warnings) {
    LogicalType type = column.type();
    if (!type.isTextual() && !type.isContainer()) {
      ValueReader reader = new ValueReader(type, column.spelling());
      values.stream()
          .filter(value -> reader.readStated(value) == ParsedValue.SpecialValue.MALFORMED)
          .findFirst()
          .ifPresent(
              value ->
                  warnings.add(
                      line,
                      "the valid value %s is not %s, so it still fails the type of %s"
                          .formatted(SafeText.quote(value), type.description(), column.path())));
    }
  }
}
