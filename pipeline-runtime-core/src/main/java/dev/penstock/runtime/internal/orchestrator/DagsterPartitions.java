package dev.penstock.runtime.internal.orchestrator;

import static dev.penstock.runtime.internal.orchestrator.DagsterSettings.require;
import static dev.penstock.runtime.internal.orchestrator.ForeignJson.text;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The partitions that a Dagster step is for. Pipes names them only if there is a single one. A step
 * for a range looks like one with no partitions, so it names them in our extra.
 *
 * @param window the start and the end as they were written, or empty if there is no time window
 * @param onlyTime whether the keys, if there are any, say no more than the window does
 */
record DagsterPartitions(List<String> keys, List<String> window, boolean onlyTime) {

  static DagsterPartitions read(JsonNode context, DagsterSettings settings) throws IOException {
    List<String> keys = keys(context, settings.partitionKeys());
    List<String> window = window(context, settings.timeWindow());
    // A step may name a window although its partitions have no time, and then Pipes sends none.
    boolean timeless =
        window.isEmpty()
            || (context.hasNonNull("partition_key")
                && !context.hasNonNull("partition_time_window"));
    return new DagsterPartitions(
        keys, window, keys.stream().allMatch(key -> !timeless && mayBeTime(key)));
  }

  /** The parameters that tell this step's run from that of another step with the same window. */
  Map<String, String> parameters() {
    if (onlyTime) {
      return Map.of();
    }
    // A job that knows only of single keys must not take several for one.
    return keys.size() == 1
        ? Map.of("partition_key", keys.get(0))
        : Map.of("partition_keys", JsonCodec.write(keys));
  }

  /** Dagster joins the dimensions of a key with a bar, and a time has digits in any format. */
  private static boolean mayBeTime(String key) {
    return !key.contains("|") && key.chars().anyMatch(Character::isDigit);
  }

  private static List<String> keys(JsonNode context, JsonNode given) throws IOException {
    if (given.isMissingNode()) {
      // The protocol has room for a range, which must not pass for no partition if it is ever sent.
      JsonNode range = context.path("partition_key_range");
      Optional<String> first = text(range.path("start"));
      Optional<String> last = text(range.path("end"));
      return first.isPresent() && last.isPresent() && !first.equals(last)
          ? List.of(first.get() + "..." + last.get())
          : text(context.path("partition_key")).or(() -> first).stream().toList();
    }
    String rule = "must have 'partition_keys' as a list of one or more keys";
    List<String> keys = texts(given, rule);
    require(!keys.isEmpty(), rule);
    return keys;
  }

  private static List<String> window(JsonNode context, JsonNode given) throws IOException {
    if (given.isMissingNode()) {
      return Optional.of(context.path("partition_time_window"))
          .filter(JsonNode::isObject)
          .map(window -> List.of(window.path("start").asText(), window.path("end").asText()))
          .orElse(List.of());
    }
    String rule = "must have 'time_window' as [start, end], both in ISO 8601";
    List<String> window = texts(given, rule);
    require(window.size() == 2, rule);
    return window;
  }

  private static List<String> texts(JsonNode list, String rule) throws IOException {
    require(list.isArray(), rule);
    List<String> texts = new ArrayList<>();
    for (JsonNode item : list) {
      require(item.isTextual(), rule);
      texts.add(item.asText());
    }
    return texts;
  }
}
