package dev.penstock.runtime.internal.stream;

import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.io.IOException;
import java.util.Optional;

/** The part of a stream's sink that lets one job take over from another. */
public interface StepFence {
  /**
   * Makes sure that no earlier writer can commit any more, and only then reads the marker. A marker
   * that is read before the fence may miss a commit that is still under way.
   *
   * @param state as the store had it just before; its decided steps are those that may be under way
   * @return empty if the sink has committed no step. A sink that has no transactions returns the
   *     marker of the head, so that a decided step is made again
   */
  Optional<StepMarker> fence(String storeId, StreamState state) throws IOException;
}
