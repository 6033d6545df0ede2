package dev.penstock.runtime.internal.yaml;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A YAML value. Scalars stay as written, so {@code 9.10} is not {@code 9.1} and {@code no} is not
 * false. A line is 0 where the tree was built in Java.
 */
public sealed interface Node {
  int line();

  /** Text, or null for {@code null}, {@code ~} and a missing value. */
  record Scalar(int line, @Nullable String text) implements Node {}

  /** A list. */
  record Sequence(int line, List<Node> items) implements Node {}

  /** A map, in the file's order. */
  record Mapping(int line, Map<String, Entry> entries) implements Node {}

  /** A map's value, with the line of its key. */
  record Entry(int line, Node value) {}

  /** Converts maps, lists and values whose {@code toString} is their YAML spelling. */
  static Node of(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<String, Entry> entries = new LinkedHashMap<>();
      map.forEach((key, item) -> entries.put(key.toString(), new Entry(0, of(item))));
      return new Mapping(0, entries);
    }
    if (value instanceof List<?> list) {
      return new Sequence(0, list.stream().map(Node::of).toList());
    }
    return new Scalar(0, value == null ? null : value.toString());
  }
}
