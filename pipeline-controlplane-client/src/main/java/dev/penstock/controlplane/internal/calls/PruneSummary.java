package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Pruning;
import java.time.Instant;

/** What a pruning deleted, or would delete. */
public record PruneSummary(Instant endedBefore, long runs, long backfills, long keptRuns)
    implements Pruning {}
