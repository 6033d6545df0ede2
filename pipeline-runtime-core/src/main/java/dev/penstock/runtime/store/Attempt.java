package dev.penstock.runtime.store;

import java.time.Instant;
import java.util.Optional;

/** One worker's try at a run. */
public interface Attempt {
  /** How an attempt stands. */
  enum Outcome {
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** Its lease ran out, and it was ended by a takeover or by recovery. */
    LOST
  }

  /** From 1. */
  int number();

  /** The process and host. */
  String worker();

  /** The commit that the worker's code was built from, if it said. */
  Optional<String> gitSha();

  Optional<String> imageDigest();

  Instant startedAt();

  Optional<Instant> endedAt();

  Outcome outcome();

  Optional<Failure> failure();
}
