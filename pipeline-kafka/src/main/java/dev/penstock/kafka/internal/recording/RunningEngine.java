package dev.penstock.kafka.internal.recording;

import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.util.Map;

/** An engine as its {@link StepRecorder} sees it. All calls come on the job's thread. */
public interface RunningEngine {
  /** Takes each report, in order. It may be of an earlier epoch. */
  void saw(WorkerReport report);

  /**
   * Returns the part of what the workers have read whose rows are all committed. It is called once
   * a step.
   */
  InputStanding settled(InputStanding read);

  /** What the next launch gets from {@link StepRecorder#kept}. It must hold no cell. */
  Map<String, String> restorePoint();

  /** Starts the workers. */
  void start() throws Exception;

  /** Throws if the workers have failed or ended. */
  void check() throws Exception;

  /**
   * Has this job's workers finish what they have read. It is called again until it answers that
   * they have.
   */
  boolean windDown();

  /** Whether other processes still work for the attempt. They learn of a stop from the store. */
  default boolean isShared() {
    return false;
  }

  /** Tells the other processes to finish, before the store can. */
  default void dismissOthers() {}

  /** Is told the confirmed position every few seconds. */
  default void confirmed(StreamPosition position) {}

  /** Takes a refusal of ours out of the exceptions in which an engine has wrapped it. */
  static Exception unwrapped(Exception thrown) {
    return CauseChain.of(thrown).stream()
        .filter(it -> it instanceof PipelineException || it instanceof JobFailure)
        .map(Exception.class::cast)
        .findFirst()
        .orElse(thrown);
  }
}
