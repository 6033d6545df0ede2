package dev.penstock.runtime.store;

import dev.penstock.runtime.PipelineException;
import java.util.List;
import java.util.Optional;

/** The runs in a store. */
public interface Runs {
  Optional<RunRecord> find(String runId);

  /** The newest runs first; {@code limit} is from 1 to 10,000. */
  List<RunRecord> list(int limit);

  /** As {@link #list(int)}, for one pipeline. */
  List<RunRecord> list(String pipelineId, int limit);

  /**
   * Cancels a run at once; its worker learns of it at the next heartbeat and cannot publish. Safe
   * to repeat.
   *
   * @throws PipelineException if the run is unknown, or has already succeeded or failed
   */
  RunRecord cancel(String runId, String reason);

  /**
   * Opens a new run in place of one that failed, was cancelled, was blocked or rejected, or is
   * void. The next launch of the same request claims it, or a scheduler if the pipeline is
   * scheduled. Repeating the call returns that same run.
   *
   * @throws PipelineException if the run is unknown, or is in another state
   */
  RunRecord retry(String runId, String reason);
}
