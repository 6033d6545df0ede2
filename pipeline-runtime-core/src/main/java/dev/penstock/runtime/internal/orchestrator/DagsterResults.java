package dev.penstock.runtime.internal.orchestrator;

import static dev.penstock.runtime.internal.orchestrator.PipesMessage.value;
import static java.util.stream.Collectors.joining;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.internal.json.JsonObject;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Turns a run's outputs and checks into Pipes messages, one for each key however many partitions
 * there are. They are read from the run's JSON, which is all that a job's own JVM hands back.
 */
final class DagsterResults {
  /** The check that stands for all the rules of an output. */
  private static final String GATE = "quality_gate";

  private final JsonNode run;
  private final DagsterAssets assets;
  private final int outputCount;

  DagsterResults(JsonNode run, DagsterAssets assets) {
    this.run = run;
    this.assets = assets;
    outputCount = (int) items("/outputAssets").map(DagsterResults::asset).distinct().count();
  }

  List<PipesMessage> messages() {
    List<PipesMessage> messages = new ArrayList<>();
    if (!is(run, "status", "SUCCEEDED")) {
      return messages;
    }
    // A pruned run has lost its checks, and to report them as failed would be untrue.
    if (run.path("attempts").isArray() && run.path("attempts").isEmpty()) {
      return List.of(
          PipesMessage.warning(
              "Cannot report the outputs and checks of run %s: it is done, and its record has been pruned. To run it again, add --reprocess --reason TEXT."
                  .formatted(run.path("runId").asText())));
    }
    Map<String, List<JsonNode>> published = new LinkedHashMap<>();
    items("/outputs")
        .filter(output -> is(output, "publication", "PUBLISHED"))
        .forEach(o -> published.computeIfAbsent(asset(o), name -> new ArrayList<>()).add(o));
    List<String> unreported = new ArrayList<>(assets.keys());
    published.forEach(
        (asset, versions) -> {
          Optional<String> key = assets.keyOf(asset, outputCount);
          if (key.isPresent() && unreported.remove(key.get())) {
            messages.add(materialization(key.get(), versions));
          } else if (!assets.keys().isEmpty()) {
            messages.add(
                PipesMessage.warning(
                    "Cannot report %s as materialized: no selected asset key is its own. Name one in extras['penstock']['assets']."
                        .formatted(asset)));
          }
        });
    // Dagster fails a step whose output was superseded, and its own message blames the step's code.
    items("/outputs")
        .filter(output -> is(output, "publication", "SUPERSEDED"))
        .map(DagsterResults::asset)
        .distinct()
        .filter(asset -> !published.containsKey(asset))
        .map(
            "Cannot report %s as materialized: it holds newer data than this run's, which was left out."
                ::formatted)
        .forEach(text -> messages.add(PipesMessage.warning(text)));
    assets.checks().forEach(key -> messages.add(check(key)));
    return messages;
  }

  private PipesMessage materialization(String key, List<JsonNode> versions) {
    JsonNode last = versions.get(versions.size() - 1);
    // This counts the partitions in which the run was superseded, too.
    boolean current =
        items("/outputs")
            .filter(version -> asset(version).equals(asset(last)))
            .allMatch(version -> version.path("current").asBoolean());
    JsonObject metadata =
        metadata()
            .with("penstock/asset", value("text", asset(last)))
            .with("penstock/location", value("text", last.path("storageRef").asText()))
            .with("penstock/current", value("bool", current))
            .with("penstock/quality", value("text", worstQuality(versions)));
    if (versions.stream().allMatch(version -> version.hasNonNull("recordCount"))) {
      long rows = versions.stream().mapToLong(v -> v.path("recordCount").asLong()).sum();
      metadata.with("penstock/rows", value("int", rows));
    }
    // A version that has since been replaced is not what the asset holds.
    return PipesMessage.materialization(
        key, Optional.of(last.path("version").asText()).filter(unused -> current), metadata);
  }

  private PipesMessage check(DagsterAssets.CheckKey key) {
    List<JsonNode> results =
        items("/quality/checks")
            .filter(c -> assets.keyOf(asset(c), outputCount).equals(Optional.of(key.assetKey())))
            .filter(c -> key.name().equals(GATE) || DagsterAssets.areAlike(key.name(), id(c)))
            .toList();
    if (results.isEmpty()) {
      // Dagster fails a step that leaves a check unanswered, and a pass would be untrue.
      String why = "The run evaluated no such rule on this asset. Check the name and the contract.";
      return PipesMessage.check(key, false, false, metadata().with("message", value("text", why)));
    }
    List<JsonNode> failed = results.stream().filter(c -> !is(c, "outcome", "PASSED")).toList();
    boolean passed =
        failed.stream().allMatch(c -> key.name().equals(GATE) && is(c, "severity", "INFO"));
    Predicate<JsonNode> blocking = c -> is(c, "severity", "ERROR");
    String findings =
        failed.stream().map(c -> id(c) + ": " + c.path("message").asText()).collect(joining("\n"));
    String count = (results.size() - failed.size()) + " of " + results.size() + " passed\n";
    return PipesMessage.check(
        key,
        passed,
        (passed ? results : failed).stream().anyMatch(blocking),
        metadata()
            .with("message", value("text", SafeText.shorten(count + findings, 4_000).strip())));
  }

  private JsonObject metadata() {
    return new JsonObject().with("penstock/run_id", value("text", run.path("runId").asText()));
  }

  private static String worstQuality(List<JsonNode> versions) {
    return Stream.of("FAILED", "DEGRADED", "PASSED")
        .filter(status -> versions.stream().anyMatch(version -> is(version, "quality", status)))
        .findFirst()
        .orElse("UNCHECKED");
  }

  private Stream<JsonNode> items(String pointer) {
    return StreamSupport.stream(run.at(pointer).spliterator(), false);
  }

  private static String asset(JsonNode item) {
    return item.path("asset").asText();
  }

  private static String id(JsonNode check) {
    return check.path("id").asText();
  }

  private static boolean is(JsonNode item, String field, String expected) {
    return item.path(field).asText().equals(expected);
  }
}
