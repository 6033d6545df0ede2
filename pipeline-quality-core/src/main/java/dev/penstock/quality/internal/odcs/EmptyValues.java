package dev.penstock.quality.internal.odcs;

import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.util.Set;

/**
 * Refuses a rule whose value was left out, which {@link YamlFields} would read as no rule at all.
 */
final class EmptyValues {
  private static final Set<String> HOLDERS =
      Set.of(
          "schema",
          "properties",
          "logicalTypeOptions",
          "quality",
          "items",
          "arguments",
          "implementation");
  private static final Set<String> DECISIVE =
      Set.of(
          "logicalType",
          "required",
          "unique",
          "primaryKey",
          "minimum",
          "maximum",
          "exclusiveMinimum",
          "exclusiveMaximum",
          "minLength",
          "maxLength",
          "pattern",
          "format",
          "multipleOf",
          "minItems",
          "maxItems",
          "uniqueItems",
          "minProperties",
          "maxProperties",
          "validValues",
          "missingValues",
          "unit");

  private EmptyValues() {}

  static void refuse(YamlNode node, YamlProblems problems) {
    if (node instanceof YamlNode.YamlSequence list) {
      list.items().forEach(item -> refuse(item, problems));
    } else if (node instanceof YamlNode.YamlMapping mapping) {
      mapping.entries().forEach((key, entry) -> refuse(key, entry, problems));
    }
  }

  private static void refuse(String key, YamlNode.MappingEntry entry, YamlProblems problems) {
    if (HOLDERS.contains(key)) {
      refuse(entry.value(), problems);
    } else if ((DECISIVE.contains(key) || key.startsWith("must"))
        && entry.value() instanceof YamlNode.YamlScalar scalar
        && scalar.text() == null) {
      problems.add(entry.line(), "'" + key + "' has no value; give it one, or remove the key");
    }
  }
}
