package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.governance.PipelinePause;
import java.util.List;
import java.util.Optional;

/** Pauses and resumes pipelines. Both calls are safe to repeat. */
public interface PauseStore {
  /**
   * Lets no further attempt of a pipeline start. Those that are running go on.
   *
   * @throws PipelineException if the pipeline was never deployed or launched
   */
  PauseReply pause(String pipelineId, String reason);

  /**
   * Ends a pause. The firings that it missed are then taken as {@code catch_up} says.
   *
   * @param skipMissed whether those firings are dropped instead
   * @throws PipelineException if the pipeline was never deployed or launched
   */
  ResumeReply resume(String pipelineId, Optional<String> reason, boolean skipMissed);

  /** The pauses that are in force, by pipeline. */
  List<PipelinePause> list();

  /**
   * The answer to a pause.
   *
   * @param running the ids of the runs that are still under way
   */
  record PauseReply(PipelinePause pause, List<String> running) {}

  /**
   * The answer to a resume.
   *
   * @param missed how many firings of the cron schedule are overdue, counted up to 10,000
   * @param toRun how many of those a scheduler will now take
   */
  record ResumeReply(boolean wasPaused, int missed, int toRun) {}
}
