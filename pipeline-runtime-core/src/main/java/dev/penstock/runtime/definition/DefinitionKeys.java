package dev.penstock.runtime.definition;

import java.util.HashMap;
import java.util.Map;

/** An immutable piece of a definition, under the keys that YAML would have. */
record DefinitionKeys(Map<String, Object> toMap) {
  static DefinitionKeys forAsset(String asset) {
    return new DefinitionKeys(Map.of("asset", asset));
  }

  DefinitionKeys with(String key, Object value) {
    Map<String, Object> copy = new HashMap<>(toMap);
    copy.put(key, value);
    return new DefinitionKeys(Map.copyOf(copy));
  }

  DefinitionKeys with(String section, String key, Object value) {
    Map<Object, Object> nested = new HashMap<>();
    if (toMap.get(section) instanceof Map<?, ?> earlier) {
      nested.putAll(earlier);
    }
    nested.put(key, value);
    return with(section, Map.copyOf(nested));
  }
}
