package dev.penstock.lineage.internal;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.internal.shaded.openlineage.client.OpenLineageClientUtils;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import java.net.URI;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Maps a {@link LineageEvent} to the OpenLineage client's model. */
final class EventMapper {
  private final OpenLineage model = new OpenLineage(CustomFacet.PRODUCER);
  private final Set<String> disabled;

  EventMapper(Set<String> disabledFacets) {
    disabled = disabledFacets;
  }

  static String json(OpenLineage.RunEvent event) {
    return OpenLineageClientUtils.toJson(event);
  }

  OpenLineage.RunEvent of(LineageEvent lineage) {
    LineageEvent.EventRun subject = lineage.subject();
    DatasetFacets datasets = new DatasetFacets(model, disabled);
    return model.newRunEvent(
        lineage.at().atZone(ZoneOffset.UTC),
        OpenLineage.RunEvent.EventType.valueOf(lineage.kind().name()),
        model.newRun(subject.id(), runFacets(lineage)),
        model.newJob(subject.namespace(), subject.job(), jobFacets(subject)),
        lineage.inputs().stream().map(datasets::input).toList(),
        // Backends such as Marquez record a new version of every output that any event lists.
        lineage.outputs().stream()
            .filter(EventDataset::isWritten)
            .map(output -> datasets.output(output, subject.steward()))
            .toList());
  }

  private OpenLineage.RunFacets runFacets(LineageEvent lineage) {
    OpenLineage.RunFacetsBuilder builder = model.newRunFacetsBuilder();
    FacetSet<OpenLineage.RunFacet> facets = new FacetSet<>(disabled, builder::put);
    Optional<Interval> covered = lineage.subject().context().covers();
    if (covered.isPresent()) {
      var start = covered.get().start().atZone(ZoneOffset.UTC);
      var end = covered.get().end().atZone(ZoneOffset.UTC);
      facets.put("nominalTime", model.newNominalTimeRunFacet(start, end));
    }
    lineage.subject().origin().parent().ifPresent(parent -> facets.put("parent", parent(parent)));
    lineage
        .error()
        .ifPresent(
            message ->
                facets.put("errorMessage", model.newErrorMessageRunFacet(message, "JAVA", null)));
    if (lineage.outputs().stream().anyMatch(output -> !output.checks().isEmpty())) {
      facets.put("test", CheckFacets.tests(model, lineage.outputs()));
    }
    Map<String, Object> details = new LinkedHashMap<>(lineage.details());
    List<String> unpublished =
        lineage.outputs().stream()
            .filter(output -> !output.isWritten())
            .flatMap(output -> output.asset().stream())
            .toList();
    // The steps that a stream has confirmed stay published, however its run ends.
    if (!unpublished.isEmpty() && !lineage.subject().streaming()) {
      details.put("unpublished", unpublished);
    }
    facets.put("penstock_run", CustomFacet.own("PenstockRunFacet", details));
    return builder.build();
  }

  private OpenLineage.ParentRunFacet parent(LaunchOrigin.ParentRun parent) {
    LaunchOrigin.ParentRun root = parent.root().orElse(parent);
    return model.newParentRunFacet(
        model.newParentRunFacetRun(UUID.fromString(parent.runId()), null),
        model.newParentRunFacetJob(parent.namespace(), parent.job(), null),
        model.newParentRunFacetRoot(
            model.newRootRun(UUID.fromString(root.runId()), null),
            model.newRootJob(root.namespace(), root.job(), null)));
  }

  private OpenLineage.JobFacets jobFacets(LineageEvent.EventRun subject) {
    OpenLineage.JobFacetsBuilder builder = model.newJobFacetsBuilder();
    FacetSet<OpenLineage.JobFacet> facets = new FacetSet<>(disabled, builder::put);
    facets.put(
        "jobType",
        model.newJobTypeJobFacet(
            subject.streaming() ? "STREAMING" : "BATCH", "PENSTOCK", "JOB", null));
    if (subject.steward().isPresent()) {
      LineageEvent.DataSteward steward = subject.steward().get();
      var owner = model.newOwnershipJobFacetOwners(steward.owner(), null);
      var tag =
          model.newTagsJobFacetFields(
              DatasetFacets.CLASSIFICATION, steward.level(), DatasetFacets.SOURCE);
      facets.put("ownership", model.newOwnershipJobFacet(List.of(owner)));
      facets.put("tags", model.newTagsJobFacet(List.of(tag)));
    }
    String url = subject.worker().flatMap(WorkerIdentity::gitUrl).orElse(null);
    if (url != null) {
      var source = model.newSourceCodeLocationJobFacetBuilder().type("git");
      source.version(subject.worker().flatMap(WorkerIdentity::gitSha).orElse(null));
      facets.put("sourceCodeLocation", source.url(URI.create(url)).repoUrl(url).build());
    }
    return builder.build();
  }
}
