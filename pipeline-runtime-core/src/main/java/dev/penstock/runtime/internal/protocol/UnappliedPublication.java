package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/** A publication that the store has decided, and an in-place sink has yet to be seen to apply. */
public record UnappliedPublication(String runId, List<AssetChange> changes) {
  /**
   * What it does to one asset.
   *
   * @param markers the marker that each slot is to get
   * @param checkpoint for an increment, the cursor to commit with the rows, as text that only the
   *     store reads
   */
  public record AssetChange(
      AssetLayout layout, SortedMap<AssetSlot, Sink.Marker> markers, Optional<String> checkpoint) {
    public String version() {
      return markers.values().iterator().next().version();
    }
  }
}
