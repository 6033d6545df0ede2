package dev.penstock.runtime.store;

import java.time.Instant;

/** What {@link Maintenance#prune} deleted, or would. */
public interface Pruning {
  /** Only what ended before this time, on the store's clock, counted as old. */
  Instant endedBefore();

  /** How many runs go. */
  long runs();

  /** How many backfills go. */
  long backfills();

  /** How many old runs stay, as evidence or because they are still needed. */
  long keptRuns();
}
