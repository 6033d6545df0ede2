package dev.penstock.quality.internal.odcs;

import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.internal.yaml.YamlProblems;
import java.util.regex.Pattern;

/**
 * Refuses a rule whose value was left out, which {@link YamlFields} would read as no rule at all.
 */
final class EmptyValues {
  private static final Pattern HOLDERS =
      Pattern.compile(
          "schema|properties|logicalTypeOptions|quality|items|arguments|implementation");
  private static final Pattern DECISIVE =
      Pattern.compile(
          "logicalType|required|unique(Items)?|primaryKey|pattern|format|multipleOf|unit|must.*"
              + "|(min|max)(imum|Length|Items|Properties)|exclusive(Min|Max)imum|(valid|missing)Values");

  private EmptyValues() {}

  static void refuse(YamlNode node, YamlProblems problems) {
    if (node instanceof YamlNode.YamlSequence list) {
      list.items().forEach(item -> refuse(item, problems));
    } else if (node instanceof YamlNode.YamlMapping mapping) {
      mapping.entries().forEach((key, entry) -> refuse(key, entry, problems));
    }
  }

  private static void refuse(String key, YamlNode.MappingEntry entry, YamlProblems problems) {
    if (HOLDERS.matcher(key).matches()) {
      refuse(entry.value(), problems);
    } else if (DECISIVE.matcher(key).matches()
        && entry.value() instanceof YamlNode.YamlScalar scalar
        && scalar.text() == null) {
      problems.add(entry.line(), "'" + key + "' has no value; give it one, or remove the key");
    }
  }
}
