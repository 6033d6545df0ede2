package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads OpenLineage's variables into the tree that its file would give. */
final class LineageVariables {
  private static final String PREFIX = "OPENLINEAGE__";
  private static final Pattern WORD = Pattern.compile("_([a-z0-9])");

  private LineageVariables() {}

  static void addTo(Map<String, Object> tree, Map<String, String> environment) {
    Map<String, Object> stated = new LinkedHashMap<>();
    // Sorted by name, so that a variable overrides part of the JSON in one with a shorter name.
    environment.keySet().stream()
        .filter(name -> name.startsWith(PREFIX) && !environment.getOrDefault(name, "").isBlank())
        .sorted()
        .forEach(name -> merge(stated, nested(name, environment.getOrDefault(name, ""))));
    Object type = LineageConfig.asMap(stated.get("transport")).get("type");
    if (type != null && !type.equals(LineageConfig.asMap(tree.get("transport")).get("type"))) {
      tree.remove("transport");
    }
    merge(tree, stated);
    Map<String, Object> transport = LineageConfig.asMap(tree.get("transport"));
    String url = environment.getOrDefault("OPENLINEAGE_URL", "").strip();
    if (!url.isEmpty() && !transport.containsKey("type")) {
      Map<String, Object> simple = simple(url, environment);
      merge(simple, transport);
      transport = simple;
    }
    String key = environment.getOrDefault("OPENLINEAGE_API_KEY", "").strip();
    if (!key.isEmpty() && "http".equals(transport.get("type"))) {
      transport.putIfAbsent("auth", Map.of("type", "api_key", "apiKey", key));
    }
    if (!transport.isEmpty()) {
      tree.put("transport", transport);
    }
  }

  private static Map<String, Object> simple(String url, Map<String, String> environment) {
    Map<String, Object> transport = new LinkedHashMap<>(Map.of("type", "http", "url", url));
    String endpoint = environment.getOrDefault("OPENLINEAGE_ENDPOINT", "").strip();
    if (!endpoint.isEmpty() || !url.matches("[^?]*/lineage/?(\\?.*)?")) {
      transport.put("endpoint", endpoint.isEmpty() ? "api/v1/lineage" : endpoint);
    }

    return transport;
  }

  private static Map<String, Object> nested(String variable, String text) {
    String[] keys = variable.substring(PREFIX.length()).toLowerCase(Locale.ROOT).split("__", -1);
    Object value = value(text.strip());
    for (int i = keys.length - 1; i >= 0; i--) {
      value =
          Map.of(
              WORD.matcher(keys[i]).replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT)),
              value);
    }
    return LineageConfig.asMap(value);
  }

  private static Object value(String text) {
    try {
      return text.matches("(?s)[\\[{\"].*") ? JsonCodec.read(text, Object.class) : text;
    } catch (PipelineException e) {
      return text;
    }
  }

  private static void merge(Map<String, Object> below, Map<String, Object> above) {
    above.forEach(
        (key, value) -> {
          if (value instanceof Map<?, ?>) {
            Map<String, Object> both = LineageConfig.asMap(below.get(key));
            merge(both, LineageConfig.asMap(value));
            below.put(key, both);
          } else {
            below.put(key, value);
          }
        });
  }
}
