package dev.penstock.controlplane.internal.jdbc.pool;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Duration;
import java.util.Optional;

/**
 * A run's entry in a pool, together with what has become of the run since.
 *
 * @param validUntil when the entry stops counting; for a holder, only while its run is PUBLISHING
 * @param queuedUntil until when a launch that keeps asking is expected to ask again
 * @param waitsForPool whether the run is WAITING, and for nothing else
 */
record PoolEntry(
    RunRow run,
    PlaceState state,
    int attempt,
    long since,
    long validUntil,
    long queuedUntil,
    Optional<Long> endedAt,
    boolean waitsForPool) {
  /** A cancelled job hears of it at its next heartbeat, and then has a grace period to stop. */
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

  enum PlaceState {
    WAITING,
    /** The run was handed to a worker, which has yet to launch it. */
    PROMISED,
    HOLDING
  }

  /**
   * Whether the attempt may still be at work. One whose lease has run out is, until it is ended.
   *
   * @param lease how long a publication keeps the place before its first heartbeat
   */
  boolean holds(long now, Duration lease) {
    if (state != PlaceState.HOLDING || attempt != run.attempt()) {
      return false;
    }
    if (run.publication() == Publication.PUBLISHING) {
      return now < Math.max(validUntil, endedAt.orElseThrow() + EpochMicros.of(lease));
    }
    return run.status() == RunStatus.RUNNING
        || (run.status() == RunStatus.CANCELLED
            && now < endedAt.orElseThrow() + EpochMicros.of(TIME_TO_STOP));
  }

  boolean isPromised(long now) {
    return state == PlaceState.PROMISED && run.status() == RunStatus.READY && now < validUntil;
  }

  /** Whether backfills have to leave a place for this run. */
  boolean outranksBackfills(long now) {
    return run.backfillId().isEmpty()
        && (isPromised(now) || (state == PlaceState.WAITING && waitsForPool && now < validUntil));
  }

  /** Whether a launch is standing by for this run, and began to wait before that time. */
  boolean isQueuedBefore(long time, long now) {
    return outranksBackfills(now) && now < queuedUntil && since < time;
  }
}
