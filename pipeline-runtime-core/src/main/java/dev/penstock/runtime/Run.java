package dev.penstock.runtime;

import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * A job's view of the attempt that it is running in. Safe to use from any thread. Only Penstock
 * implements it; tests get one from the testkit.
 */
public interface Run {
  /** What the run is about, with its inputs pinned and its references resolved. */
  RunContext context();

  /**
   * The versions of an input that this run pinned, oldest partition first. They stay readable and
   * unchanged on every attempt, whatever is published meanwhile.
   *
   * @throws PipelineException if the definition does not declare the input
   */
  List<InputAsset> input(String asset);

  /**
   * Where to write an output.
   *
   * @throws PipelineException if the definition does not declare the output
   */
  RunOutput output(String asset);

  /**
   * The pipeline's cursors.
   *
   * @throws PipelineException unless an output has the mode {@code append} or {@code merge}
   */
  PipelineState state();

  /** The run's counts and dead letters. */
  Records records();

  /**
   * Sets a named figure, such as rows read. It is cheap to call, and reaches the store with the
   * next heartbeat.
   *
   * @throws PipelineException past 100 names in a run, or for a name that is blank or longer than
   *     64 characters
   */
  void progress(String name, long value);

  /**
   * Adds to a figure of what the attempt has used, such as a warehouse's credits. The store's
   * policy can give the figure a price. It counts however the attempt ends.
   *
   * @param name lower-case letters, digits and underscores
   * @throws PipelineException past 20 names in an attempt, or for an amount that is negative or not
   *     finite
   */
  void usage(String name, double amount);

  /**
   * Lets a long loop end early.
   *
   * @throws CancellationException after a cancel, a timeout, SIGTERM or a lost lease
   */
  void throwIfStopped();

  /**
   * Whether a whole lease has passed without a heartbeat, so that another worker may be running
   * this too. Staging stays safe; hold back anything that must not happen twice.
   */
  boolean isLeaseInDoubt();
}
