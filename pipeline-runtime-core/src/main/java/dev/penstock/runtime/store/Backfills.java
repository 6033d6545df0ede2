package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The backfills in a store. {@link PipelineRuntime#backfill} does their work. */
public interface Backfills {
  /**
   * Says what {@link #open} would lead to, and changes nothing.
   *
   * @throws PipelineException where that would refuse
   */
  Backfill plan(BackfillRequest request);

  /**
   * Records a backfill, which waits if policy asks for an approval. The same request again finds
   * it, unless it was cancelled or rejected; the runs that it has yet to open then take on that
   * request's definition and parallelism.
   *
   * @throws PipelineException if policy refuses, or an output has another producer
   */
  Backfill open(BackfillRequest request);

  Optional<Backfill> find(String id);

  /** The newest first; {@code limit} is from 1 to 10,000. */
  List<Backfill> list(int limit);

  /** The runs of the intervals that have one of these standings, oldest interval first. */
  List<RunRecord> runs(String id, Set<Backfill.Standing> standings, int limit);

  /**
   * Cancels its unfinished runs, and opens no more. What it has published stays. Safe to repeat.
   */
  Backfill cancel(String id, String reason);

  /** Makes the intervals that failed, were blocked or were cancelled PENDING again. */
  Backfill retry(String id);
}
