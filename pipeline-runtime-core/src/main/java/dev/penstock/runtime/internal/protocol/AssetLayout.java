package dev.penstock.runtime.internal.protocol;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.spec.CustomSinkSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.StagingKind;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where an asset is published, and how it is partitioned. Its first publication fixes both.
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
    Optional<String> registerTable,
    @JsonInclude(NON_ABSENT) Optional<CustomSinkSpec> customSink,
    @JsonInclude(NON_ABSENT) Optional<StreamSpec.StreamedOutput> streamed)
    implements Destination {

  /** The layout of an asset whose location is not known, or that no sink publishes. */
  public static AssetLayout unplaced(
      String asset, Optional<String> partitionKey, PartitionTimeline timeline) {
    return new AssetLayout(
        asset,
        "",
        "",
        Optional.empty(),
        partitionKey,
        timeline,
        new DatasetName(DatasetName.OURS, asset),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  /** Whether a stream writes it. Then only that stream's own process touches its sink. */
  public boolean isStreamed() {
    return streamed.isPresent();
  }

  /** Whether it is a Kafka topic, whose name is the {@code location}. */
  public boolean isTopic() {
    return streamed.flatMap(StreamSpec.StreamedOutput::topic).isPresent();
  }

  /** Whether a publication changes the data that readers have, and does not add a version. */
  public boolean isInPlace() {
    return table.isPresent();
  }

  /** Whether its versions are kept on a disk that a machine may not have mounted. */
  public boolean isLocalFolder() {
    return !isInPlace() && !LocationSyntax.isUri(location);
  }

  /** Whether it is a table whose earlier states can be pinned. */
  public boolean keepsSnapshots() {
    return sinkSpec().snapshotInfix().isPresent();
  }

  public StagingKind staging() {
    return sinkSpec().staging();
  }

  /** Whether only a process that has Spark can reach it. */
  public boolean needsSpark() {
    return staging() == StagingKind.HADOOP_FOLDER || staging() == StagingKind.SPARK_TABLE;
  }

  /** The sink's options, with their references unresolved. */
  public Map<String, String> options() {
    return sinkSpec().options();
  }

  @Override
  public String snapshot(String version) {
    return location + sinkSpec().snapshotInfix().orElseThrow() + version.replace('-', '_');
  }

  @Override
  public Optional<String> connection() {
    return table.map(OutputSpec.TableSpec::connection).filter(name -> !name.isEmpty());
  }

  @Override
  public Grain grain() {
    return timeline.grain();
  }

  @Override
  public ZoneId zone() {
    return timeline.zone();
  }

  @Override
  public Optional<Interval> interval(Partition partition) {
    return timeline.interval(partition);
  }

  @Override
  public WriteMode mode() {
    return table.map(OutputSpec.TableSpec::mode).orElse(WriteMode.REPLACE);
  }

  @Override
  public List<String> keys() {
    return table.map(OutputSpec.TableSpec::keys).orElse(List.of());
  }

  @Override
  public Optional<List<String>> columns() {
    return table.flatMap(OutputSpec.TableSpec::columns);
  }

  @Override
  public Optional<String> versionColumn() {
    return table.flatMap(OutputSpec.TableSpec::versionColumn);
  }

  public AssetLayout withDataset(DatasetName name) {
    return new AssetLayout(
        asset,
        sink,
        location,
        table,
        partitionKey,
        timeline,
        name,
        registerTable,
        customSink,
        streamed);
  }

  public boolean isAppend() {
    return mode() == WriteMode.APPEND;
  }

  @Override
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

  /** The store also tells one asset's place from another's by this text. */
  @Override
  public String place() {
    return location + connection().map(name -> " on the connection " + name).orElse("");
  }

  /** Why a slot stops when its sink shows a publication that the store does not know. */
  public String strangeMarker(AssetSlot slot, Sink.Marker marker) {
    return "Cannot use %s: %s shows version %s, which this store did not publish. Either another store writes there, or this one was restored from an older backup. Nothing was deleted. Use the store that published it, or take over what is there: pipeline assets adopt %s --reason TEXT"
        .formatted(slot, place(), marker.version(), asset);
  }

  private CustomSinkSpec sinkSpec() {
    return customSink.orElseGet(() -> CustomSinkSpec.ofBuiltIn(sink));
  }
}
