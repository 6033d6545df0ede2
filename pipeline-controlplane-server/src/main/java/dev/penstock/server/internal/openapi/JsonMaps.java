package dev.penstock.server.internal.openapi;

import java.util.LinkedHashMap;
import java.util.Map;

/** Builds and merges JSON objects as maps that keep their order. */
public final class JsonMaps {
  private JsonMaps() {}

  /** Makes an object from names and values, given in turn. */
  static Map<String, Object> of(Object... pairs) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      object.put((String) pairs[i], pairs[i + 1]);
    }
    return object;
  }

  /** Returns the object under that name, and adds it first if it is missing. */
  public static Map<String, Object> child(Map<String, Object> parent, String name) {
    return object(parent.computeIfAbsent(name, missing -> of()));
  }

  @SuppressWarnings("unchecked")
  static Map<String, Object> object(Object value) {
    return (Map<String, Object>) value;
  }

  /** Merges recursively, and fails if both maps have a plain value under one name. */
  static void merge(Map<String, Object> into, Map<String, Object> more) {
    more.forEach(
        (name, value) -> {
          if (value instanceof Map<?, ?>) {
            merge(child(into, name), object(value));
          } else if (into.putIfAbsent(name, value) != null) {
            throw new IllegalStateException(name + " is given twice");
          }
        });
  }
}
