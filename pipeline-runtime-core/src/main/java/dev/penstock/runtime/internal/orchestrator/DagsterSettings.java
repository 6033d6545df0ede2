package dev.penstock.runtime.internal.orchestrator;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SpellingHint;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * The extra in which a Dagster step gives what Pipes leaves out. Any of its keys may be missing.
 */
record DagsterSettings(
    boolean allowReplace,
    JsonNode assets,
    JsonNode checks,
    JsonNode partitionKeys,
    JsonNode timeWindow) {
  static final String EXTRA = "penstock";

  private static final List<String> KEYS =
      List.of("allow_replace", "assets", "checks", "partition_keys", "time_window");

  static DagsterSettings read(JsonNode context) throws IOException {
    JsonNode ours = context.path("extras").path(EXTRA);
    require(ours.isMissingNode() || ours.isObject(), "must be a dict");
    for (Map.Entry<String, JsonNode> setting : ours.properties()) {
      String name = setting.getKey();
      require(
          KEYS.contains(name),
          "has the unknown key " + SafeText.quote(name) + SpellingHint.hint(name, KEYS));
    }
    JsonNode allowReplace = ours.path("allow_replace");
    require(
        allowReplace.isMissingNode() || allowReplace.isBoolean(),
        "must have 'allow_replace' as True or False");
    return new DagsterSettings(
        allowReplace.booleanValue(),
        ours.path("assets"),
        ours.path("checks"),
        ours.path("partition_keys"),
        ours.path("time_window"));
  }

  static void require(boolean holds, String rule) throws IOException {
    if (!holds) {
      throw new IOException("the extra '" + EXTRA + "' " + rule);
    }
  }
}
