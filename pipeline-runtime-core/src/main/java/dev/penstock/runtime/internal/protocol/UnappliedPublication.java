package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/** A publication that the store has decided, and that is not yet known to be in its sink. */
public record UnappliedPublication(String runId, List<AssetChange> changes) {
  /** What the publication does to one asset. */
  public record AssetChange(
      AssetLayout layout, SortedMap<AssetSlot, Sink.Marker> markers, Optional<String> checkpoint)
      implements PendingChange {
    @Override
    public Destination destination() {
      return layout;
    }

    @Override
    public String version() {
      return markers.values().iterator().next().version();
    }
  }
}
