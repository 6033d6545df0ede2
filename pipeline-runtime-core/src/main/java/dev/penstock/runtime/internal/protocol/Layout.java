package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.model.Timeline;
import dev.penstock.runtime.spi.Sink;
import java.util.Optional;

/** Where an asset lives and how it is cut. Its first publication fixes this. */
public record Layout(
    String asset, String sink, String location, Optional<String> partitionKey, Timeline timeline) {

  /** Why a slot stops when its sink shows a publication that the store does not know. */
  public String strangeMarker(Slot slot, Sink.Marker marker) {
    return "Cannot use %s: %s shows version %s, which this store did not publish. Either another store writes there, or this one was restored from an older backup. Nothing was deleted. Use the store that published it, or remove this one marker and reprocess."
        .formatted(slot, location, marker.version());
  }
}
