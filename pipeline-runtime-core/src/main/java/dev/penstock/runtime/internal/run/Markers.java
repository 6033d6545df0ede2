package dev.penstock.runtime.internal.run;

import static java.util.stream.Collectors.groupingBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Pin;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.spi.Sink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the slots where a sink and the store disagree, which nothing may then write or read. */
final class Markers {
  private final Upkeep upkeep;
  private final Ports ports;

  Markers(Upkeep upkeep, Ports ports) {
    this.upkeep = upkeep;
    this.ports = ports;
  }

  /**
   * Passes if the sink shows what the store published, or is known not to show it yet.
   *
   * @param rebuilding whether the caller means to replace what the sink may have lost
   * @throws PipelineException otherwise
   */
  void require(Layout layout, Slot slot, boolean rebuilding) {
    Optional<Sink> sink = ports.findSink(layout.sink());
    if (sink.isEmpty()) {
      return;
    }
    // The pointer first: a publication between the two reads then only puts the marker ahead.
    Optional<Upkeep.Pointer> pointer = Patience.briefly(() -> upkeep.pointer(slot));
    Optional<Sink.Marker> marker;
    try {
      marker = sink.get().marker(layout.location(), slot);
    } catch (IOException e) {
      throw unusable(slot, e);
    }
    if (marker.isPresent()
        && !marker.equals(pointer.map(Upkeep.Pointer::marker))
        && !Patience.briefly(() -> upkeep.knows(slot, marker.get()))) {
      throw new PipelineException(ExitCode.FAILED, layout.strangeMarker(slot, marker.get()));
    }
    long shown = marker.map(Sink.Marker::generation).orElse(0L);
    if (!rebuilding
        && pointer
            .filter(known -> !known.dirty() && known.marker().generation() > shown)
            .isPresent()) {
      throw gone(layout, slot);
    }
  }

  /** As {@link #require}, for inputs, whose pinned versions must also be there to read. */
  void requireInputs(List<Pin> pins) {
    Map<String, List<Pin>> byAsset =
        pins.stream().filter(pin -> pin.version().isPresent()).collect(groupingBy(Pin::asset));
    byAsset.forEach(
        (asset, pinned) ->
            Patience.briefly(() -> upkeep.layout(asset))
                .ifPresent(layout -> pinned.forEach(pin -> requireInput(layout, pin))));
  }

  private void requireInput(Layout layout, Pin pin) {
    Optional<Sink> sink = ports.findSink(layout.sink());
    // Before a sink took the asset over, its job may have reported partitions elsewhere.
    if (sink.isEmpty() || !pin.storageRef().startsWith(layout.location())) {
      return;
    }
    require(layout, pin.slot(), false);
    try {
      if (!sink.get().has(layout.location(), pin.slot(), pin.version().orElseThrow())) {
        throw gone(layout, pin.slot());
      }
    } catch (IOException e) {
      throw unusable(pin.slot(), e);
    }
  }

  private static PipelineException gone(Layout layout, Slot slot) {
    return new PipelineException(
        ExitCode.FAILED,
        "Cannot use %s: %s lacks what the store published there. Mount its disk or, if the data is lost, build it again with --reprocess."
            .formatted(slot, layout.location()));
  }

  private static PipelineException unusable(Slot slot, IOException e) {
    return new PipelineException(
        ExitCode.FAILED, "Cannot use " + slot + ": " + IoErrors.describe(e) + ".");
  }
}
