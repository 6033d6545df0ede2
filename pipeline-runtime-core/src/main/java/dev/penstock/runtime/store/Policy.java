package dev.penstock.runtime.store;

import java.time.Instant;
import java.util.Optional;

/** One version of a store's policy. */
public interface Policy {
  /** From 1; 0 is the defaults. */
  int version();

  /** The document as it was written. */
  String yaml();

  /** Empty text for the defaults, as is {@link #appliedBy()}. */
  String reason();

  String appliedBy();

  /** Empty for the defaults. */
  Optional<Instant> appliedAt();
}
