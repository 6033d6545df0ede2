package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.runtime.store.Runs;
import java.util.List;
import java.util.Optional;

/** The remote form of {@link Runs}, whose lists come in pages. */
public interface RunCalls extends Runs {
  /** Lists runs, newest first. */
  ResultPage<RunRecord> page(
      Optional<String> pipelineId,
      Optional<RunStatus> status,
      Optional<Publication> publication,
      Optional<String> cursor,
      int limit);

  /**
   * Finds or opens a run of a deployed pipeline as a launch would, and leaves it to workers.
   *
   * @param newRunId the id of the run if one is opened, which makes the call safe to repeat
   * @throws PipelineException if the pipeline is not deployed, or policy refuses
   */
  RunRecord request(String pipelineId, String newRunId, RunOptions ask);

  @Override
  default List<RunRecord> list(int limit) {
    return newest(Optional.empty(), limit);
  }

  @Override
  default List<RunRecord> list(String pipelineId, int limit) {
    return newest(Optional.of(pipelineId), limit);
  }

  private List<RunRecord> newest(Optional<String> pipelineId, int limit) {
    return ResultPage.first(
        limit,
        (cursor, size) -> page(pipelineId, Optional.empty(), Optional.empty(), cursor, size));
  }
}
