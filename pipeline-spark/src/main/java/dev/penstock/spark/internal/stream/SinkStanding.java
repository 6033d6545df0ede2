package dev.penstock.spark.internal.stream;

import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How far a stream's output has got. It differs from the store's head if either was restored.
 *
 * @param position empty if the sink shows no step
 * @param behind whether it lacks steps that the store has
 * @param aheadAt when its last step was made, if the store lacks that step
 */
record SinkStanding(Optional<StreamPosition> position, boolean behind, Optional<Instant> aheadAt) {
  /** A sink that has just the store's steps. */
  static SinkStanding level(StreamState state) {
    return new SinkStanding(Optional.of(state.position()), false, Optional.empty());
  }

  static SinkStanding of(StreamState state, Optional<StepMarker> last) {
    if (last.isEmpty()) {
      return new SinkStanding(Optional.empty(), state.head().isPresent(), Optional.empty());
    }
    StepMarker marker = last.get();
    // Steps with no rows leave the sink alone, so the store may rightly be ahead of the marker.
    if (state
        .latest()
        .filter(head -> List.of(head.version(), head.sinkVersion()).contains(marker.version()))
        .isPresent()) {
      return level(state);
    }
    boolean behind = state.latest().filter(head -> marker.step() < head.number()).isPresent();
    return new SinkStanding(
        Optional.of(marker.position()),
        behind,
        behind ? Optional.empty() : UniqueIds.time(marker.version()));
  }
}
