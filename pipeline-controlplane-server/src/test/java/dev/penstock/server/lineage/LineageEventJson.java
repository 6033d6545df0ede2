package dev.penstock.server.lineage;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Another producer's event, as JSON. */
final class LineageEventJson {
  static final Instant DAWN = Instant.parse("2026-07-01T06:00:00Z");

  private static final String SPEC = "https://openlineage.io/spec/";

  private final Map<String, Object> fields = new LinkedHashMap<>();

  private LineageEventJson(String kind, int minute) {
    fields.put("eventTime", DAWN.plusSeconds(60L * minute).toString());
    fields.put("producer", "https://example.com/producer");
    fields.put("schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/" + kind);
  }

  /** A JobEvent of a job in the namespace {@code dbt}. */
  static LineageEventJson ofJob(String job, int minute) {
    return new LineageEventJson("JobEvent", minute)
        .with("job", Map.of("namespace", "dbt", "name", job));
  }

  static LineageEventJson ofRun(String job, UUID run, String type, int minute) {
    return new LineageEventJson("RunEvent", minute)
        .with("job", Map.of("namespace", "dbt", "name", job))
        .with("eventType", type)
        .with("run", Map.of("runId", run));
  }

  static LineageEventJson ofDataset(Object dataset) {
    return new LineageEventJson("DatasetEvent", 0).with("dataset", dataset);
  }

  static Object dataset(String namespace, String name) {
    return Map.of("namespace", namespace, "name", name);
  }

  /** The graph calls it {@code db/NAME}. */
  static Object table(String name) {
    return dataset("db", name);
  }

  static Object asset(String name) {
    return dataset("penstock", name);
  }

  static Object linked(String namespace, String name, String otherNamespace, String otherName) {
    Object link = Map.of("namespace", otherNamespace, "name", otherName, "type", "TABLE");
    return Map.of(
        "namespace",
        namespace,
        "name",
        name,
        "facets",
        Map.of(
            "symlinks", facet("1-0-1/SymlinksDatasetFacet", Map.of("identifiers", List.of(link)))));
  }

  static Object facet(String schema, Map<String, Object> body) {
    Map<String, Object> facet = new HashMap<>(body);
    facet.put("_producer", "https://example.com/producer");
    facet.put("_schemaURL", SPEC + "facets/" + schema + ".json");
    return facet;
  }

  LineageEventJson reads(Object... datasets) {
    return with("inputs", List.of(datasets));
  }

  LineageEventJson writes(Object... datasets) {
    return with("outputs", List.of(datasets));
  }

  LineageEventJson below(UUID parent, UUID root) {
    Object job = Map.of("namespace", "default", "name", "launcher");
    Object facet =
        facet(
            "1-1-0/ParentRunFacet",
            Map.of(
                "run",
                Map.of("runId", parent),
                "job",
                job,
                "root",
                Map.of("run", Map.of("runId", root), "job", job)));
    return with(
        "run",
        Map.of(
            "runId",
            ((Map<?, ?>) fields.get("run")).get("runId"),
            "facets",
            Map.of("parent", facet)));
  }

  LineageEventJson with(String field, Object value) {
    fields.put(field, value);
    return this;
  }

  LineageEventJson without(String field) {
    fields.remove(field);
    return this;
  }

  @Override
  public String toString() {
    return JsonCodec.write(fields);
  }
}
