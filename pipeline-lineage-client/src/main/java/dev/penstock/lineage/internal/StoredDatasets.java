package dev.penstock.lineage.internal;

import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RunProvenance;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The inputs and outputs of a stored run. */
final class StoredDatasets {
  private final StoredRun run;
  private final RunProvenance provenance;

  StoredDatasets(StoredRun run, RunProvenance provenance) {
    this.run = run;
    this.provenance = provenance;
  }

  List<EventDataset> inputs(List<DatasetAccess> touched) {
    return withTouched(
        provenance.definition().inputs().stream().map(this::input).toList(), touched, false);
  }

  /** The declared outputs, with those versions that reached the gate. */
  List<EventDataset> outputs(
      List<Materialization> versions, boolean published, List<DatasetAccess> touched) {
    List<EventDataset> outputs = new ArrayList<>();
    for (AssetLayout layout : provenance.layouts()) {
      List<StoredVersion> own =
          versions.stream()
              .filter(version -> version.asset().equals(layout.asset()))
              .map(StoredVersion.class::cast)
              .toList();
      outputs.add(
          own.isEmpty()
              ? EventDataset.declared(layout.dataset(), layout.asset(), run.context().slots())
              : output(layout, own, published));
    }
    return withTouched(outputs, touched, true);
  }

  private EventDataset input(InputSpec input) {
    String asset = input.asset();
    List<PinnedInput> pins =
        run.context().pins().stream().filter(pin -> pin.asset().equals(asset)).toList();
    return provenance.sources().stream()
        .filter(source -> source.asset().equals(asset))
        .findAny()
        .map(source -> EventDataset.pinned(source.dataset(), pins, source.rows(), source.fields()))
        .orElseGet(
            () ->
                EventDataset.declared(
                    EventDataset.nameOf(input.external().orElse(""), asset), asset, List.of()));
  }

  private static EventDataset output(
      AssetLayout layout, List<StoredVersion> versions, boolean published) {
    List<StoredVersion> shown =
        versions.stream()
            .filter(version -> published && version.publication() == Publication.PUBLISHED)
            .toList();
    List<EventDataset.DatasetPart> parts = new ArrayList<>();
    for (StoredVersion it : versions) {
      Optional<Publication> publication = Optional.of(it.publication());
      parts.add(
          new EventDataset.DatasetPart(
              it.partition(),
              Optional.of(it.version()),
              publication,
              it.recordCount().filter(any -> !layout.isStreamed())));
    }
    return new EventDataset(
        versions.get(versions.size() - 1).dataset(Optional.of(layout.dataset())),
        Optional.of(layout.asset()),
        parts,
        List.of(),
        versions.stream().flatMap(version -> version.checks().stream()).toList(),
        shown.isEmpty() ? Optional.empty() : Optional.of(content(layout, shown)));
  }

  private static EventDataset.DatasetContent content(
      AssetLayout layout, List<StoredVersion> shown) {
    StoredVersion first = shown.get(0);
    if (layout.isStreamed()) {
      // The version counts only the run's last steps.
      return new EventDataset.DatasetContent(
          Optional.of(first.version()),
          Optional.empty(),
          FileTotals.NONE,
          first.verdict().fields(),
          false);
    }
    List<Long> counts = shown.stream().flatMap(it -> it.recordCount().stream()).toList();
    return new EventDataset.DatasetContent(
        Optional.of(first.version()),
        counts.stream().reduce(Long::sum).filter(sum -> counts.size() == shown.size()),
        shown.stream().map(StoredVersion::totals).reduce(FileTotals.NONE, FileTotals::plus),
        first.verdict().fields(),
        first.isFenced() && !layout.isIncremental());
  }

  /** Adds what the job's boundaries touched, unless it is a declared dataset or lies within one. */
  private static List<EventDataset> withTouched(
      List<EventDataset> declared, List<DatasetAccess> touched, boolean written) {
    Map<DatasetName, List<String>> boundaries = new LinkedHashMap<>();
    for (DatasetAccess touch : touched) {
      DatasetName name = touch.dataset();
      if (touch.written() == written && declared.stream().noneMatch(it -> holds(it.name(), name))) {
        boundaries.computeIfAbsent(name, unused -> new ArrayList<>()).add(touch.boundary());
      }
    }
    List<EventDataset> all = new ArrayList<>(declared);
    boundaries.forEach((name, through) -> all.add(EventDataset.named(name, through)));
    return all;
  }

  private static boolean holds(DatasetName outer, DatasetName inner) {
    return outer.namespace().equals(inner.namespace())
        && (inner.name() + "/").startsWith(outer.name() + "/");
  }
}
