package dev.penstock.runtime;

import java.util.stream.Stream;

/**
 * Counts a run's records, and quarantines those that it cannot use. The counts are in the run's
 * progress, as {@code records.read}, {@code records.written}, {@code records.filtered} and {@code
 * records.rejected}. Safe to use from any thread.
 */
public interface Records {
  /** Adds to the records read, which include those rejected. */
  void read(long count);

  /** Adds to the records written. If this is never called, the outputs' own counts are used. */
  void written(long count);

  /** Adds to the records that were read and left out on purpose, for a contract to reconcile. */
  void filtered(long count);

  /**
   * Puts a record in the run's dead letters. All three texts go to that file, and nowhere else.
   *
   * @param position where the source has it, such as a line number or an offset
   * @param content the record, in a form that the job can read again
   * @throws JobFailure once more are rejected than the definition allows
   * @throws PipelineException if the definition has no {@code dead_letters}
   */
  void reject(String position, String reason, String content);

  /** Whether this run is to read {@link #replayed()} in place of its source. */
  boolean isReplay();

  /**
   * The dead letters of the run that is being replayed, in the order in which it rejected them. The
   * runtime closes the stream when the job ends.
   *
   * @throws PipelineException unless {@link #isReplay()}
   * @throws java.io.UncheckedIOException if their file cannot be read
   */
  Stream<DeadLetter> replayed();
}
