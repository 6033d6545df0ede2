package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Pruning;
import java.time.Instant;

/** A {@link Pruning}. */
public record PruneSummary(Instant endedBefore, long runs, long backfills, long keptRuns)
    implements Pruning {}
