package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where Flink keeps the state of one step. It is part of the step's restore point.
 *
 * @param job the id that Penstock gave the submitted job, which is in the names of its transactions
 * @param number Flink's number for the checkpoint; 0 for an opening step
 * @param folder where Flink keeps the checkpoints of that job
 * @param path the savepoint; for an opening step, what the job was restored from; or empty text
 * @param opens for an opening step, the version of the step that the restored state names; empty
 *     text if the job started without state
 * @param savepoint the latest savepoint that is known to be complete once this step is
 * @param floors by asset, for each topic that the step writes to, offsets that its rows are not
 *     below
 */
public record FlinkCheckpoint(
    CheckpointKind kind,
    String job,
    long number,
    String folder,
    String path,
    String opens,
    Optional<String> savepoint,
    Map<String, StreamPosition.TopicOffsets> floors) {
  private static final String ENTRY = "flink";

  /** What took a step's state. */
  public enum CheckpointKind {
    /** Nothing did. The step fixes where the stream first starts, or carries out a reset. */
    OPENING,
    CHECKPOINT,
    /** A savepoint of a job that goes on. The next checkpoint commits its rows. */
    SAVEPOINT,
    /** The savepoint with which a job stops. */
    STOP,
    /** As {@link #STOP}, after the job was told that its input has ended. */
    DRAIN;

    public boolean stopsJob() {
      return this == STOP || this == DRAIN;
    }

    public boolean isSavepoint() {
      return this != OPENING && this != CHECKPOINT;
    }
  }

  /** Empty for a step of another engine. */
  public static Optional<FlinkCheckpoint> of(StepSubmission step) {
    return Optional.ofNullable(step.restorePoint().get(ENTRY))
        .map(json -> JsonCodec.read(json, FlinkCheckpoint.class));
  }

  /** Whether it is the savepoint of a job that went on, and no other job has restored it. */
  public boolean commitsNothing(StreamState state) {
    return kind == CheckpointKind.SAVEPOINT && state.job().equals(Optional.of(job));
  }

  /** The decided steps that a later job may commit, once the job that made them has ended. */
  public static List<DecidedStep> restorable(StreamState state) {
    List<DecidedStep> steps = new ArrayList<>(state.decided());
    while (!steps.isEmpty()
        && of(steps.get(steps.size() - 1).submission())
            .filter(it -> it.commitsNothing(state))
            .isPresent()) {
      steps.remove(steps.size() - 1);
    }
    return steps;
  }

  public Map<String, String> restorePoint() {
    return Map.of(ENTRY, JsonCodec.write(this));
  }
}
