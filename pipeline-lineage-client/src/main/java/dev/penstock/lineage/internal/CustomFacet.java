package dev.penstock.lineage.internal;

import dev.penstock.internal.shaded.jackson.annotation.JsonValue;
import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;

/** A facet that the OpenLineage client has no class for. */
final class CustomFacet
    implements OpenLineage.RunFacet,
        OpenLineage.DatasetFacet,
        OpenLineage.InputDatasetFacet,
        OpenLineage.OutputDatasetFacet {
  /** The producer has no version, so that an event is the same if it is resent after an upgrade. */
  static final URI PRODUCER = URI.create("urn:penstock:pipeline-lineage-client");

  private final URI schema;
  private final Map<String, Object> fields;

  CustomFacet(String schema, Map<String, Object> fields) {
    this.schema = URI.create(schema);
    this.fields = fields;
  }

  /** A facet of Penstock's, whose schema is the resource {@code dev/penstock/lineage/NAME.json}. */
  static CustomFacet own(String name, Map<String, Object> fields) {
    return new CustomFacet("urn:penstock:facets:1-0-0:" + name, fields);
  }

  /** The assertions facet as a type that is accepted among a dataset's facets. */
  static CustomFacet of(OpenLineage.DataQualityAssertionsDatasetFacet facet) {
    return new CustomFacet(
        facet.get_schemaURL().toString(), Map.of("assertions", facet.getAssertions()));
  }

  @Override
  public Boolean get_deleted() {
    return false;
  }

  @Override
  public URI get_producer() {
    return PRODUCER;
  }

  @Override
  public URI get_schemaURL() {
    return schema;
  }

  @Override
  public Map<String, Object> getAdditionalProperties() {
    return fields;
  }

  @JsonValue
  Map<String, Object> toJson() {
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("_producer", PRODUCER);
    all.put("_schemaURL", schema);
    all.putAll(fields);
    return all;
  }
}
