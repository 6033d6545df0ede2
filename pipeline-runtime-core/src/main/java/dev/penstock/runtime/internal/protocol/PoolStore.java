package dev.penstock.runtime.internal.protocol;

import java.time.Instant;
import java.util.List;

/** Shows the pools that the policy declares. A launch takes its place in one by itself. */
public interface PoolStore {
  /** Every pool, by name. */
  List<PoolStatus> list();

  /**
   * A pool at one moment. The counts are of all runs, but the lists have only those that the caller
   * may see.
   *
   * @param waiters the first 100, with those of backfills last
   */
  record PoolStatus(
      String name,
      int size,
      int used,
      int waiting,
      List<PooledRun> holders,
      List<PooledRun> waiters) {}

  /** A run that has held a place, or waited for one, since a time. */
  record PooledRun(String runId, String pipelineId, Instant since) {}
}
