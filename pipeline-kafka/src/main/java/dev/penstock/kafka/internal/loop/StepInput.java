package dev.penstock.kafka.internal.loop;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.util.Optional;

/** What the plain engine reads: topics, or the changes of tables. */
public interface StepInput {
  /** Fails if the input is missing. It is called before the first fence, and changes nothing. */
  default void verify() {}

  /**
   * Starts to read where the state says, or where its approved reset does. The loop calls it after
   * each fence.
   *
   * @param committed the position in the sink's marker, if it has one
   */
  StepReader open(StreamState state, Optional<StreamPosition> committed);

  /** Makes the monitor of its lag, which is not started yet. */
  InputMonitor monitor();
}
