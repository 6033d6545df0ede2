package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.PipelineException;
import java.util.concurrent.CancellationException;

/** The effects of a run, shared with its earlier attempts and with the runs that it retries. */
public interface RunEffects {
  /** What is known of an effect. */
  enum State {
    NOT_LANDED,
    LANDED,
    UNKNOWN
  }

  /** The same for every attempt and retry, and new after a reprocess. */
  String id();

  /**
   * Returns what was known of the effect before. Unless that is LANDED, the caller now holds the
   * effect and must call {@link #end}. If it is NOT_LANDED, the store has recorded it as started,
   * and the caller may carry it out.
   *
   * @throws CancellationException if the attempt no longer owns the run
   * @throws PipelineException if the name is unfit or in use, or the store stays out of reach
   */
  State begin(String name);

  /** Records what became of an effect that the caller holds, or what a probe showed of it. */
  void end(String name, State outcome);
}
