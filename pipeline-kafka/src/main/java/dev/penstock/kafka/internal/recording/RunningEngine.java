package dev.penstock.kafka.internal.recording;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.util.Map;

/** An engine as its {@link StepRecorder} sees it. All calls come on the job's thread. */
public interface RunningEngine {
  /** Takes each report of the current epoch, in order. */
  void saw(WorkerReport report);

  /**
   * Returns the part of what the workers have read whose rows are all committed. It is called once
   * a step.
   */
  InputProgress settled(InputProgress read);

  /** What the next launch gets from {@link StepRecorder#kept}. It must hold no cell. */
  Map<String, String> restorePoint();

  /** Starts the workers. */
  void start() throws Exception;

  /** Throws if the workers have failed or ended. */
  void check() throws Exception;

  /**
   * Has the workers finish what they have read. It is called again until it answers that they have.
   */
  boolean windDown() throws Exception;

  /** Is told the confirmed position every few seconds. */
  default void confirmed(StreamPosition position) {}
}
