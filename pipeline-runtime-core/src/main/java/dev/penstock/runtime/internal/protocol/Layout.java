package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.DatasetName;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.internal.sink.Sink;
import dev.penstock.runtime.internal.spec.Mode;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.util.Optional;

/**
 * Where an asset lives and how it is cut. Its first publication fixes this.
 *
 * @param location a folder, or a table's name
 */
public record Layout(
    String asset,
    String sink,
    String location,
    Optional<OutputSpec.Table> table,
    Optional<String> partitionKey,
    Timeline timeline,
    DatasetName dataset,
    Optional<String> registerTable) {

  /** Starts the name of the tag that keeps an Iceberg table as a publication left it. */
  public static final String SNAPSHOT_TAG = "penstock_published_";

  /** Of an asset that no sink has a place for. */
  public static Layout unplaced(String asset, Optional<String> partitionKey, Timeline timeline) {
    return new Layout(
        asset,
        "",
        "",
        Optional.empty(),
        partitionKey,
        timeline,
        new DatasetName(DatasetName.OURS, asset),
        Optional.empty());
  }

  /** Whether a publication changes what readers have, where a folder's adds a version. */
  public boolean isInPlace() {
    return table.isPresent();
  }

  /** Whether it is a table whose earlier states can be pinned. */
  public boolean keepsSnapshots() {
    return sink.equals(OutputSpec.ICEBERG_SINK);
  }

  /** The name by which Spark reads such a table as a version's publication left it. */
  public String snapshot(String version) {
    return location + ".tag_" + SNAPSHOT_TAG + version.replace('-', '_');
  }

  /** The connection of a JDBC table; empty for any other asset. */
  public Optional<String> connection() {
    return table.filter(known -> !keepsSnapshots()).map(OutputSpec.Table::connection);
  }

  public Layout withDataset(DatasetName name) {
    return new Layout(asset, sink, location, table, partitionKey, timeline, name, registerTable);
  }

  /** Whether each publication builds on the one before. */
  public boolean isIncremental() {
    return table.filter(OutputSpec.Table::isIncremental).isPresent();
  }

  public boolean isAppend() {
    return table.filter(it -> it.mode() == Mode.APPEND).isPresent();
  }

  /** The slot with a partition's name, if the asset can have such a one. */
  public Optional<Slot> slot(String partitionName) {
    if (partitionKey.isEmpty()) {
      return Optional.of(Slot.whole(asset)).filter(whole -> partitionName.isEmpty());
    }
    try {
      return Optional.of(Partition.parse(partitionName))
          .filter(
              partition ->
                  partition.key().equals(partitionKey.get())
                      && timeline.interval(partition).isPresent())
          .map(partition -> Slot.of(asset, partition));
    } catch (PipelineException e) {
      return Optional.empty();
    }
  }

  /** The place, for messages and for telling it from another. */
  public String place() {
    return location + connection().map(name -> " on the connection " + name).orElse("");
  }

  /** Why a slot stops when its sink shows a publication that the store does not know. */
  public String strangeMarker(Slot slot, Sink.Marker marker) {
    return "Cannot use %s: %s shows version %s, which this store did not publish. Either another store writes there, or this one was restored from an older backup. Nothing was deleted. Use the store that published it, or take over what is there: pipeline assets adopt %s --reason TEXT"
        .formatted(slot, place(), marker.version(), asset);
  }
}
