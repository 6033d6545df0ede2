package dev.penstock.cli.internal.project.yaml;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.odcs.YamlText;
import java.util.List;
import java.util.Map;

/** Writes text, numbers, lists and maps as YAML, so that text is read back as the same text. */
public final class InlineYaml {
  private InlineYaml() {}

  /** Writes a value on one line, in a form that is also valid inside brackets. */
  public static String inline(Object value) {
    if (value instanceof Map<?, ?> map) {
      return "{" + String.join(", ", entries(map)) + "}";
    }
    if (value instanceof List<?> list) {
      return list.stream().map(InlineYaml::inline).collect(joining(", ", "[", "]"));
    }
    return YamlText.of(Map.of("key", value)).substring("key: ".length()).stripTrailing();
  }

  /** Writes one {@code key: value} for each entry. */
  static List<String> entries(Map<?, ?> map) {
    return map.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + inline(entry.getValue()))
        .toList();
  }
}
