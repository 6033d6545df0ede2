package dev.penstock.runtime.internal.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A YAML value. Scalars stay as written, so {@code 9.10} is not {@code 9.1} and {@code no} is not
 * false. A line is 0 where the tree was built in Java.
 */
public sealed interface YamlNode {
  int line();

  /** Text, or null for {@code null}, {@code ~} and a missing value. */
  record YamlScalar(int line, @Nullable String text) implements YamlNode {}

  /** A list. */
  record YamlSequence(int line, List<YamlNode> items) implements YamlNode {}

  /** A map, in the file's order. */
  record YamlMapping(int line, Map<String, MappingEntry> entries) implements YamlNode {}

  /** A map's value, with the line of its key. */
  record MappingEntry(int line, YamlNode value) {}

  /** Converts maps, lists and values whose {@code toString} is their YAML spelling. */
  static YamlNode of(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<String, MappingEntry> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(key.toString(), new MappingEntry(0, of(item))));
      return new YamlMapping(0, entries);
    }
    if (value instanceof List<?> list) {
      return new YamlSequence(0, list.stream().map(YamlNode::of).toList());
    }
    return new YamlScalar(0, value == null ? null : value.toString());
  }
}
