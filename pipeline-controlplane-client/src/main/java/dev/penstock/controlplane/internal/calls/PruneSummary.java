package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Pruning;
import java.time.Instant;
import java.util.Optional;

/**
 * What a pruning deleted, or would delete.
 *
 * @param logs how many runs' logs go, if the pruning covered logs
 */
public record PruneSummary(
    Instant endedBefore, long runs, long backfills, long keptRuns, Optional<Long> logs)
    implements Pruning {
  public PruneSummary(Instant endedBefore, long runs, long backfills, long keptRuns) {
    this(endedBefore, runs, backfills, keptRuns, Optional.empty());
  }
}
