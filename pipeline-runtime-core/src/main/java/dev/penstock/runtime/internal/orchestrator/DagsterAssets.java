package dev.penstock.runtime.internal.orchestrator;

import static dev.penstock.runtime.internal.orchestrator.DagsterSettings.require;
import static dev.penstock.runtime.internal.orchestrator.ForeignJson.text;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.internal.text.NameRules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The assets and checks that may be reported to a Dagster step. Any other would fail the step.
 * Pipes does not say which checks have a spec, so the step lists them in an extra.
 *
 * @param keys the step's selected asset keys
 * @param renamed the key of each output that the step maps by hand
 */
record DagsterAssets(List<String> keys, Map<String, String> renamed, Set<CheckKey> checks) {
  record CheckKey(String assetKey, String name) {}

  static DagsterAssets read(JsonNode context, DagsterSettings settings) throws IOException {
    List<String> keys = new ArrayList<>();
    context.path("asset_keys").forEach(key -> keys.add(key.asText()));
    return new DagsterAssets(keys, renamed(settings.assets()), checks(settings.checks()));
  }

  /** The key that stands for one of a run's outputs, of which there are {@code outputs}. */
  Optional<String> keyOf(String asset, int outputs) {
    if (renamed.containsKey(asset)) {
      return Optional.of(renamed.get(asset));
    }
    // A step that runs only checks selects no asset.
    List<String> known =
        keys.isEmpty() ? checks.stream().map(CheckKey::assetKey).distinct().toList() : keys;
    if (outputs == 1 && known.size() == 1) {
      return Optional.of(known.get(0));
    }
    List<String> alike = known.stream().filter(key -> areAlike(key, asset)).toList();
    return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
  }

  /** Dagster's names allow fewer signs than ours, so case and punctuation do not count. */
  static boolean areAlike(String theirs, String ours) {
    return NameRules.asVariable(theirs).equals(NameRules.asVariable(ours));
  }

  private static Map<String, String> renamed(JsonNode assets) throws IOException {
    String rule = "must have 'assets' as a dict from output to asset key";
    require(assets.isMissingNode() || assets.isObject(), rule);
    Map<String, String> renamed = new HashMap<>();
    for (Map.Entry<String, JsonNode> pair : assets.properties()) {
      require(text(pair.getValue()).isPresent(), rule);
      renamed.put(pair.getKey(), pair.getValue().asText());
    }
    return renamed;
  }

  private static Set<CheckKey> checks(JsonNode pairs) throws IOException {
    String rule = "must have 'checks' as a list of [asset key, check name]";
    require(pairs.isMissingNode() || pairs.isArray(), rule);
    Set<CheckKey> checks = new LinkedHashSet<>();
    for (JsonNode pair : pairs) {
      require(pair.size() == 2 && pair.path(0).isTextual() && pair.path(1).isTextual(), rule);
      checks.add(new CheckKey(pair.path(0).asText(), pair.path(1).asText()));
    }
    return checks;
  }
}
