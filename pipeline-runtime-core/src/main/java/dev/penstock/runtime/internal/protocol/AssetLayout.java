package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.Optional;

/**
 * Where an asset lives and how it is cut. Its first publication fixes this.
 *
 * @param location a folder, or a table's name
 */
public record AssetLayout(
    String asset,
    String sink,
    String location,
    Optional<OutputSpec.TableSpec> table,
    Optional<String> partitionKey,
    PartitionTimeline timeline,
    DatasetName dataset,
    Optional<String> registerTable) {

  /** Starts the name of the tag that keeps an Iceberg table as a publication left it. */
  public static final String SNAPSHOT_TAG = "penstock_published_";

  /** Of an asset that no sink has a place for. */
  public static AssetLayout unplaced(String asset, Optional<String> partitionKey, PartitionTimeline timeline) {
    return new AssetLayout(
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
    return table.filter(known -> !keepsSnapshots()).map(OutputSpec.TableSpec::connection);
  }

  public AssetLayout withDataset(DatasetName name) {
    return new AssetLayout(asset, sink, location, table, partitionKey, timeline, name, registerTable);
  }

  /** Whether each publication builds on the one before. */
  public boolean isIncremental() {
    return table.filter(OutputSpec.TableSpec::isIncremental).isPresent();
  }

  public boolean isAppend() {
    return table.filter(it -> it.mode() == WriteMode.APPEND).isPresent();
  }

  /** The slot with a partition's name, if the asset can have such a one. */
  public Optional<AssetSlot> slot(String partitionName) {
    if (partitionKey.isEmpty()) {
      return Optional.of(AssetSlot.whole(asset)).filter(whole -> partitionName.isEmpty());
    }
    try {
      return Optional.of(Partition.parse(partitionName))
          .filter(
              partition ->
                  partition.key().equals(partitionKey.get())
                      && timeline.interval(partition).isPresent())
          .map(partition -> AssetSlot.of(asset, partition));
    } catch (PipelineException e) {
      return Optional.empty();
    }
  }

  /** The place, for messages and for telling it from another. */
  public String place() {
    return location + connection().map(name -> " on the connection " + name).orElse("");
  }

  /** Why a slot stops when its sink shows a publication that the store does not know. */
  public String strangeMarker(AssetSlot slot, Sink.Marker marker) {
    return "Cannot use %s: %s shows version %s, which this store did not publish. Either another store writes there, or this one was restored from an older backup. Nothing was deleted. Use the store that published it, or take over what is there: pipeline assets adopt %s --reason TEXT"
        .formatted(slot, place(), marker.version(), asset);
  }
}
