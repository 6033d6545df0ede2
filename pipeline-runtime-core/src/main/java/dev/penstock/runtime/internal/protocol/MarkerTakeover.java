package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.Adoption;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.Sink;
import java.util.List;
import java.util.Optional;

/**
 * Asks the store to adopt the slots of one asset whose markers it does not know.
 *
 * @param snapshot for a table that keeps snapshots, the version under which a snapshot was just
 *     kept
 */
public record MarkerTakeover(
    AssetLayout layout, List<FoundMarker> found, Optional<String> snapshot, String reason) {
  /**
   * What a sink shows in a slot.
   *
   * @param lastGeneration the store's generation for that slot, as it was before the marker was
   *     read
   * @param reach how far the data goes in time; for a marker of format 1, an upper bound
   */
  public record FoundMarker(
      Sink.Sealed data,
      Sink.Marker marker,
      boolean isVoid,
      long lastGeneration,
      Optional<Long> reach)
      implements Adoption.Version {
    public AssetSlot slot() {
      return data.slot();
    }

    @Override
    public String asset() {
      return slot().asset();
    }

    @Override
    public Optional<Partition> partition() {
      return slot().partition();
    }

    @Override
    public String version() {
      return marker.version();
    }

    @Override
    public String adoptedFrom() {
      return marker.storeId();
    }
  }

  /** The marker that a slot is to get, if it still has the one that was found. */
  public record MarkerUpdate(AssetSlot slot, Sink.Marker found, Sink.Marker next, boolean isVoid)
      implements InPlaceSink.MarkerSwap {}
}
