package dev.penstock.runtime.store;

import java.time.Instant;
import java.util.Optional;

/** One worker's try at a run. */
public interface Attempt {
  /** Whether an attempt still runs, or how it ended. Later versions may add values. */
  enum Outcome {
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** Its lease ran out, and it was ended by a takeover or by recovery. */
    LOST
  }

  /** The attempt's number within its run, from 1. */
  int number();

  /** The process and host. */
  String worker();

  /** The commit that the worker's code was built from, if it said. */
  Optional<String> gitSha();

  /** The container image that the worker ran in, if it said. */
  Optional<String> imageDigest();

  Instant startedAt();

  /** Empty while it is RUNNING. */
  Optional<Instant> endedAt();

  Outcome outcome();

  Optional<Failure> failure();
}
