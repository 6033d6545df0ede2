package dev.penstock.runtime.store;

import java.time.Instant;

/** Something that a run does outside, at most once, such as sending a mail. */
public interface Effect {
  /** What is known of an effect. Later versions may add values. */
  enum State {
    RUNNING,
    LANDED,
    NOT_LANDED,
    /** It was started, and nobody saw how it ended. It is not repeated until it is settled. */
    UNKNOWN
  }

  /** As the job named it; unique within a run and its retries. */
  String name();

  /** The run that last started it. */
  String runId();

  String pipelineId();

  State state();

  Instant startedAt();
}
