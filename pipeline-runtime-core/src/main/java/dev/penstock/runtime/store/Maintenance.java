package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineException;
import java.nio.file.Path;
import java.time.Duration;

/** Keeps a store small, and moves it. */
public interface Maintenance {
  /**
   * Deletes the records of runs and backfills that ended longer ago, except the evidence behind
   * current publications and whatever is still needed. It works in short transactions, so it is
   * safe beside running jobs, and to interrupt and repeat. A launch with the key of a deleted run
   * runs the job again; published increments, replays and stopped runs are therefore kept.
   *
   * @throws PipelineException if the duration is negative
   */
  Pruning prune(Duration olderThan);

  /** What {@link #prune} would delete now. */
  Pruning planPrune(Duration olderThan);

  /**
   * Writes one moment of the whole store as JSON Lines, while jobs go on. A file appears whole or
   * not at all; a pipe is written as it is.
   *
   * @throws PipelineException if the file exists and is no earlier export, or cannot be written
   */
  StoreExport exportTo(Path file);

  /**
   * Makes this store, which must be empty, the one that was exported: with its id, its environment
   * and all its records, or not at all. The exported store must not be used afterwards.
   *
   * @throws PipelineException if the store is not empty or serves another environment, or the file
   *     is not a whole, unchanged export that this version can read
   */
  StoreExport importFrom(Path file);
}
