package dev.penstock.runtime.internal.stream;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What a step does to one table. Its checkpoint is the step's marker.
 *
 * @param follows tells whether a marker is the one that the table must have before the step
 */
record TableStepChange(
    AssetLayout destination, StepMarker step, Predicate<Optional<Sink.Marker>> follows)
    implements PendingChange {
  /**
   * A step's checkpoint. It has the fields of a batch run's too, since a batch launch reads it
   * before the store refuses that launch.
   *
   * @param stream empty in the checkpoint of a batch run
   */
  record StepCheckpoint(
      String version,
      Map<String, String> state,
      List<Object> appended,
      Optional<StepMarker> stream) {}

  /** Empty unless the checkpoint is a step's. */
  static Optional<StepMarker> markerIn(String checkpoint) {
    return checkpoint.isEmpty()
        ? Optional.empty()
        : JsonCodec.read(checkpoint, StepCheckpoint.class).stream();
  }

  static Sink.Marker markerOf(StepMarker step) {
    return new Sink.Marker(step.storeId(), step.step(), step.version(), Optional.empty());
  }

  @Override
  public String version() {
    return step.version();
  }

  @Override
  public SortedMap<AssetSlot, Sink.Marker> markers() {
    return new TreeMap<>(Map.of(AssetSlot.whole(destination.asset()), markerOf(step)));
  }

  @Override
  public Optional<String> checkpoint() {
    return Optional.of(
        JsonCodec.write(
            new StepCheckpoint(step.version(), Map.of(), List.of(), Optional.of(step))));
  }

  /**
   * A higher number is not enough for a step. If the marker is not the one that it follows, the
   * table was restored or made anew, or a copy of the store writes there.
   */
  @Override
  public Optional<InPlaceSink.Outcome> earlierOutcome(
      Map<AssetSlot, Sink.Marker> found, Predicate<AssetSlot> isVoid) {
    Optional<Sink.Marker> present =
        Optional.ofNullable(found.get(AssetSlot.whole(destination.asset())));
    return PendingChange.super
        .earlierOutcome(found, isVoid)
        .or(
            () ->
                follows.test(present)
                    ? Optional.empty()
                    : Optional.of(InPlaceSink.Outcome.PASSED_BY));
  }
}
