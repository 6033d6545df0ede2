package dev.penstock.runtime.store;

import java.time.Instant;
import java.util.Optional;

/** One version of a store's policy. */
public interface Policy {
  /** From 1; 0 is the defaults. */
  int version();

  /** The document as it was written. */
  String yaml();

  /** Empty for the defaults, as are {@link #appliedBy()} and {@link #appliedAt()}. */
  Optional<String> reason();

  Optional<String> appliedBy();

  Optional<Instant> appliedAt();
}
