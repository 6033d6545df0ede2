package dev.penstock.lineage.internal;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.model.quality.SchemaField;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Optional;

/**
 * An input or an output of an event.
 *
 * @param asset empty for what is no asset
 * @param boundaries those that it was reached through
 * @param content empty for an output that was not published, which must not look as if it was
 */
record EventDataset(
    DatasetName name,
    Optional<String> asset,
    List<DatasetPart> parts,
    List<String> boundaries,
    List<CheckResult> checks,
    Optional<DatasetContent> content) {
  /** One partition, or a whole asset. Only an output that reached the gate has a publication. */
  record DatasetPart(
      Optional<Partition> partition,
      Optional<String> version,
      Optional<Publication> publication,
      Optional<Long> rows) {
    static DatasetPart of(AssetSlot slot, Optional<String> version) {
      return new DatasetPart(partitionOf(slot), version, Optional.empty(), Optional.empty());
    }
  }

  /**
   * What a pinned input or a published output holds.
   *
   * @param replaced whether it took the place of what was there
   */
  record DatasetContent(
      Optional<String> version,
      Optional<Long> rows,
      FileTotals files,
      List<SchemaField> fields,
      boolean replaced) {
    static final DatasetContent UNCOUNTED =
        new DatasetContent(Optional.empty(), Optional.empty(), FileTotals.NONE, List.of(), false);

    static DatasetContent counted(long rows) {
      return new DatasetContent(
          Optional.empty(), Optional.of(rows), FileTotals.NONE, List.of(), false);
    }
  }

  /** A dataset that is no asset, of which only the name is known. */
  static EventDataset named(DatasetName name, List<String> boundaries) {
    return new EventDataset(
        name, Optional.empty(), List.of(), boundaries, List.of(), Optional.empty());
  }

  /** An asset that the definition declares, of which this event has no version. */
  static EventDataset declared(DatasetName name, String asset, List<AssetSlot> slots) {
    List<DatasetPart> parts =
        slots.stream()
            .filter(slot -> slot.asset().equals(asset))
            .map(slot -> DatasetPart.of(slot, Optional.empty()))
            .toList();
    return new EventDataset(
        name, Optional.of(asset), parts, List.of(), List.of(), Optional.empty());
  }

  /** An input as the run pinned it. It has a version only if all its pins agree on one. */
  static EventDataset pinned(
      DatasetName name, List<PinnedInput> pins, Optional<Long> rows, List<SchemaField> fields) {
    List<Optional<String>> versions =
        pins.stream().map(PinnedInput::version).distinct().limit(2).toList();
    Optional<String> version = versions.size() == 1 ? versions.get(0) : Optional.empty();
    List<DatasetPart> parts =
        pins.stream().map(pin -> DatasetPart.of(pin.slot(), pin.version())).toList();
    DatasetContent content = new DatasetContent(version, rows, FileTotals.NONE, fields, false);
    Optional<String> asset = Optional.of(pins.get(0).asset());
    return new EventDataset(name, asset, parts, List.of(), List.of(), Optional.of(content));
  }

  /** Names a dataset by its location, or by its asset if the location holds a reference. */
  static DatasetName nameOf(String location, String asset) {
    return location.isEmpty() || EnvReferences.occurIn(location)
        ? new DatasetName(DatasetName.OURS, asset)
        : DatasetName.ofLocation(location);
  }

  /** Whether readers can see this output: it was published, or it is no asset and has no gate. */
  boolean isWritten() {
    return content.isPresent() || asset.isEmpty();
  }

  EventDataset with(DatasetContent known) {
    return new EventDataset(name, asset, parts, boundaries, checks, Optional.of(known));
  }

  // A context from another system may have partitions in a form that Penstock cannot read.
  private static Optional<Partition> partitionOf(AssetSlot slot) {
    try {
      return slot.partition();
    } catch (PipelineException e) {
      return Optional.empty();
    }
  }
}
