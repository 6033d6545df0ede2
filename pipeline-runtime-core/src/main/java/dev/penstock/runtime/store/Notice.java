package dev.penstock.runtime.store;

import java.time.Instant;

/** A person's statement that an asset is deprecated, or that a version is invalid. */
public interface Notice {
  String by();

  Instant at();

  String reason();
}
