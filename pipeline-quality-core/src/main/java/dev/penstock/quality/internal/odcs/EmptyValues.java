package dev.penstock.quality.internal.odcs;

import dev.penstock.runtime.internal.yaml.Fields;
import dev.penstock.runtime.internal.yaml.Node;
import dev.penstock.runtime.internal.yaml.Problems;
import java.util.Set;

/** Refuses a rule whose value was left out, which {@link Fields} would read as no rule at all. */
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

  static void refuse(Node node, Problems problems) {
    if (node instanceof Node.Sequence list) {
      list.items().forEach(item -> refuse(item, problems));
    } else if (node instanceof Node.Mapping mapping) {
      mapping.entries().forEach((key, entry) -> refuse(key, entry, problems));
    }
  }

  private static void refuse(String key, Node.Entry entry, Problems problems) {
    if (HOLDERS.contains(key)) {
      refuse(entry.value(), problems);
    } else if ((DECISIVE.contains(key) || key.startsWith("must"))
        && entry.value() instanceof Node.Scalar scalar
        && scalar.text() == null) {
      problems.add(entry.line(), "'" + key + "' has no value; give it one, or remove the key");
    }
  }
}
