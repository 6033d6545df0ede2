package dev.penstock.lineage.internal;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.lineage.internal.EventDataset.DatasetContent;
import dev.penstock.lineage.internal.EventDataset.DatasetPart;
import dev.penstock.lineage.internal.LineageEvent.DataSteward;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Describes an event's inputs and outputs. */
record DatasetFacets(OpenLineage model, Set<String> disabled) {
  static final String CLASSIFICATION = "data_classification";
  static final String SOURCE = "PENSTOCK";

  private static final String SUBSET =
      "https://openlineage.io/spec/facets/1-0-0/BaseSubsetDatasetFacet.json#/$defs/";

  /** With more partitions, an event gives only the first, the last and their number. */
  private static final int MAX_PARTITIONS = 1_000;

  OpenLineage.InputDataset input(EventDataset data) {
    OpenLineage.InputDatasetInputFacetsBuilder builder = model.newInputDatasetInputFacetsBuilder();
    FacetSet<OpenLineage.InputDatasetFacet> facets = new FacetSet<>(disabled, builder::put);
    subset(data.parts(), "InputSubsetInputDatasetFacet", "inputCondition")
        .ifPresent(subset -> facets.put("subset", subset));
    data.content()
        .flatMap(DatasetContent::rows)
        .ifPresent(
            rows ->
                facets.put(
                    "inputStatistics",
                    model.newInputStatisticsInputDatasetFacet(rows, null, null)));
    facets.put("penstock_data", own(data));
    return model.newInputDataset(
        data.name().namespace(),
        data.name().name(),
        shared(data, Optional.empty()),
        builder.build());
  }

  OpenLineage.OutputDataset output(EventDataset data, Optional<DataSteward> steward) {
    OpenLineage.OutputDatasetOutputFacetsBuilder builder =
        model.newOutputDatasetOutputFacetsBuilder();
    FacetSet<OpenLineage.OutputDatasetFacet> facets = new FacetSet<>(disabled, builder::put);
    List<DatasetPart> written =
        data.parts().stream()
            .filter(part -> part.publication().map(Publication.PUBLISHED::equals).orElse(true))
            .toList();
    subset(written, "OutputSubsetOutputDatasetFacet", "outputCondition")
        .ifPresent(subset -> facets.put("subset", subset));
    data.content()
        .filter(content -> !content.equals(DatasetContent.UNCOUNTED))
        .ifPresent(content -> facets.put("outputStatistics", statistics(content)));
    facets.put("penstock_data", own(data));
    return model.newOutputDataset(
        data.name().namespace(),
        data.name().name(),
        shared(data, steward.filter(known -> data.asset().isPresent())),
        builder.build());
  }

  private OpenLineage.DatasetFacets shared(EventDataset data, Optional<DataSteward> steward) {
    OpenLineage.DatasetFacetsBuilder builder = model.newDatasetFacetsBuilder();
    FacetSet<OpenLineage.DatasetFacet> facets = new FacetSet<>(disabled, builder::put);
    String asset = data.asset().orElse(null);
    if (asset != null && !data.name().equals(new DatasetName(DatasetName.OURS, asset))) {
      var link = model.newSymlinksDatasetFacetIdentifiers(DatasetName.OURS, asset, "TABLE");
      facets.put("symlinks", model.newSymlinksDatasetFacet(List.of(link)));
    }
    data.content()
        .flatMap(DatasetContent::version)
        .ifPresent(version -> facets.put("version", model.newDatasetVersionDatasetFacet(version)));
    List<SchemaField> fields = data.content().map(DatasetContent::fields).orElse(List.of());
    if (!fields.isEmpty()) {
      List<OpenLineage.SchemaDatasetFacetFields> columns = new ArrayList<>();
      for (SchemaField field : fields) {
        String type = field.type().isEmpty() ? null : field.type();
        columns.add(
            model.newSchemaDatasetFacetFieldsBuilder().name(field.path()).type(type).build());
      }
      facets.put("schema", model.newSchemaDatasetFacet(columns));
    }
    if (data.content().filter(DatasetContent::replaced).isPresent()) {
      facets.put(
          "lifecycleStateChange",
          model.newLifecycleStateChangeDatasetFacet(
              OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange.OVERWRITE, null));
    }
    if (!data.checks().isEmpty()) {
      // The standard has this facet for inputs only, but backends look for it here too.
      facets.put("dataQualityAssertions", CustomFacet.of(CheckFacets.assertions(model, data)));
    }
    steward.ifPresent(
        known -> {
          facets.put(
              "ownership",
              model.newOwnershipDatasetFacet(
                  List.of(model.newOwnershipDatasetFacetOwners(known.owner(), null))));
          facets.put("tags", tags(known, fields));
        });
    return builder.build();
  }

  private OpenLineage.TagsDatasetFacet tags(DataSteward steward, List<SchemaField> fields) {
    List<OpenLineage.TagsDatasetFacetFields> tags = new ArrayList<>();
    tags.add(model.newTagsDatasetFacetFields(CLASSIFICATION, steward.level(), SOURCE, null));
    for (SchemaField field : fields.stream().filter(SchemaField::classified).toList()) {
      tags.add(model.newTagsDatasetFacetFields("classified", "true", SOURCE, field.path()));
    }
    return model.newTagsDatasetFacet(tags);
  }

  private OpenLineage.OutputStatisticsOutputDatasetFacet statistics(DatasetContent content) {
    boolean files = content.files().count() > 0;
    return model
        .newOutputStatisticsOutputDatasetFacetBuilder()
        .rowCount(content.rows().orElse(null))
        .size(files ? content.files().bytes() : null)
        .fileCount(files ? content.files().count() : null)
        .build();
  }

  private static Optional<CustomFacet> subset(
      List<DatasetPart> parts, String schema, String condition) {
    List<Map<String, Object>> partitions = new ArrayList<>();
    for (Partition it : parts.stream().flatMap(part -> part.partition().stream()).toList()) {
      FacetFields fields = new FacetFields().with("identifier", it.toString());
      partitions.add(fields.with("dimensions", Map.of(it.key(), it.value())).toMap());
    }
    FacetFields subset = new FacetFields().with("type", "partition").with("partitions", partitions);
    return partitions.isEmpty() || partitions.size() > MAX_PARTITIONS
        ? Optional.empty()
        : Optional.of(new CustomFacet(SUBSET + schema, Map.of(condition, subset.toMap())));
  }

  private static CustomFacet own(EventDataset data) {
    List<DatasetPart> parts = data.parts();
    boolean cut = parts.size() > MAX_PARTITIONS;
    var shown = cut ? List.of(parts.get(0), parts.get(parts.size() - 1)) : parts;
    var versions = shown.stream().map(DatasetFacets::version).filter(it -> !it.isEmpty()).toList();
    return CustomFacet.own(
        "PenstockDataFacet",
        new FacetFields()
            .with("asset", data.asset())
            .with("boundaries", data.boundaries())
            .with("partitionCount", cut ? Optional.of(parts.size()) : Optional.empty())
            .with("versions", versions)
            .toMap());
  }

  private static Map<String, Object> version(EventDataset.DatasetPart part) {
    return new FacetFields()
        .with("partition", part.partition().map(Partition::toString))
        .with("version", part.version())
        .with("publication", part.publication().map(Publication::name))
        .with("rowCount", part.rows())
        .toMap();
  }
}
