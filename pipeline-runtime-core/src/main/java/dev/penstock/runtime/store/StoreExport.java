package dev.penstock.runtime.store;

import java.time.Instant;
import java.util.Optional;

/** What a file of {@link Maintenance#exportTo} holds. */
public interface StoreExport {
  /** What the markers in sinks call the store. */
  String storeId();

  Optional<String> environment();

  Instant exportedAt();

  /** How many runs it has. */
  long runs();

  /** How many rows it has, in all tables together. */
  long rows();

  /** The SHA-256 in its last line, which is of its values and not of its bytes. */
  String sha256();
}
