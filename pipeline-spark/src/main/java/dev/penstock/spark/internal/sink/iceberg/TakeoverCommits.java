package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** The commits by which a store takes a table over, none of which changes a row. */
final class TakeoverCommits {
  private static final String OWNER = "penstock.owner";

  private TakeoverCommits() {}

  static Optional<String> owner(TableMetadata state) {
    return Optional.ofNullable(state.properties().get(OWNER));
  }

  static boolean own(IcebergTarget target, String owner) throws IOException {
    return target.commit(
        base ->
            owner(base).equals(Optional.of(owner))
                ? Optional.empty()
                : Optional.of(TableMetadata.buildFrom(base).setProperties(Map.of(OWNER, owner))));
  }

  /** Tags main, so that runs can pin it. */
  static boolean keep(IcebergTarget target, String version) throws IOException {
    String tag = SinkRefs.name(SinkRefs.PUBLISHED, version);
    return target.commit(
        base -> {
          if (base.ref(tag) != null) {
            return Optional.empty();
          }
          Snapshot main = base.currentSnapshot();
          if (main == null) {
            throw new SinkException(
                FailureClass.CONFLICT,
                "the table has markers, and no snapshot. Restore it, or remove them");
          }
          return Optional.of(
              TableMetadata.buildFrom(base).setRef(tag, SinkRefs.tag(main.snapshotId())));
        });
  }

  static boolean swapMarkers(IcebergTarget target, List<InPlaceSink.MarkerSwap> swaps)
      throws IOException {
    return target.commit(
        base -> {
          MarkerProperties markerProperties = new MarkerProperties(target.destination(), base);
          Map<AssetSlot, Sink.Marker> shown =
              markerProperties.markers(swaps.stream().map(InPlaceSink.MarkerSwap::slot).toList());
          Map<String, String> entries = new HashMap<>();
          swaps.stream()
              .filter(
                  swap ->
                      Optional.ofNullable(shown.get(swap.slot()))
                          .filter(swap.found()::isSameDecision)
                          .isPresent())
              .forEach(
                  swap ->
                      entries.putAll(
                          markerProperties.withNewMarkers(
                              Map.of(swap.slot(), swap.next()), swap.isVoid())));
          if (entries.isEmpty()) {
            return Optional.empty();
          }
          Snapshot fence = SnapshotFiles.NONE.alone(target, base);
          return Optional.of(
              TableMetadata.buildFrom(base)
                  .addSnapshot(fence)
                  .setRef(SinkRefs.FENCE, SinkRefs.tag(fence.snapshotId()))
                  .setProperties(entries));
        });
  }
}
