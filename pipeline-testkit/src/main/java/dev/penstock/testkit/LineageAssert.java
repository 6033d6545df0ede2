package dev.penstock.testkit;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.assertj.core.api.AbstractAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ListAssert;

/**
 * Assertions on the OpenLineage events of one attempt. A dataset goes by its asset's name, and one
 * that is no asset by its OpenLineage name.
 */
public final class LineageAssert extends AbstractAssert<LineageAssert, List<String>> {
  private final ObservedLaunch launched;

  LineageAssert(ObservedLaunch launched) {
    super(ofAttempt(launched), LineageAssert.class);
    this.launched = launched;
  }

  /** The last event is of this type: {@code COMPLETE}, {@code FAIL} or {@code ABORT}. */
  public LineageAssert hasEnding(String eventType) {
    return same("the ending", eventType, last().path("eventType").asText());
  }

  /** The last event names exactly these inputs, in any order. */
  public LineageAssert hasInputs(String... datasets) {
    return same("the inputs", new TreeSet<>(List.of(datasets)), names("inputs"));
  }

  /**
   * The last event names exactly these outputs, in any order. An asset is among them only if it was
   * published.
   */
  public LineageAssert hasOutputs(String... datasets) {
    return same("the outputs", new TreeSet<>(List.of(datasets)), names("outputs"));
  }

  /** In order, each as one line of JSON. */
  public ListAssert<String> events() {
    return Assertions.assertThat(actual).as("lineage of %s", launched.spec().pipelineId());
  }

  private static List<String> ofAttempt(ObservedLaunch launched) {
    int attempt = launched.run().context().attempt();
    return launched.lineage().stream()
        .filter(event -> parse(event).at("/run/facets/penstock_run/attempt").asInt() == attempt)
        .toList();
  }

  private static JsonNode parse(String event) {
    return JsonCodec.read(event, JsonNode.class);
  }

  private JsonNode last() {
    if (actual.isEmpty()) {
      throw failure("The run has no lineage yet.%s", launched.describeEnding());
    }
    return parse(actual.get(actual.size() - 1));
  }

  private Set<String> names(String side) {
    Set<String> names = new TreeSet<>();
    for (JsonNode dataset : last().path(side)) {
      names.add(
          dataset.at("/facets/symlinks/identifiers/0/name").asText(dataset.path("name").asText()));
    }
    return names;
  }

  private LineageAssert same(String what, Object expected, Object found) {
    if (!expected.equals(found)) {
      throw failure(
          "The lineage of %s has %s %s, not %s.%s",
          launched.spec().pipelineId(), what, found, expected, launched.describeEnding());
    }
    return this;
  }
}
