package dev.penstock.spark.internal.stream.checkpoint;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Where a step stands in Spark's checkpoint.
 *
 * @param queryId names the checkpoint, and changes only with a reset
 * @param batch the last batch that is committed, or {@link #NO_BATCH}
 * @param stateful whether the checkpoint has state as well as offsets
 */
public record RestorePoint(String queryId, long batch, boolean stateful, StateProgress progress) {
  public static final long NO_BATCH = -1;

  private static final String QUERY = "spark.query";
  private static final String BATCH = "spark.batch";
  private static final String STATEFUL = "spark.stateful";
  private static final String PROGRESS = "spark.progress";

  /** The restore point of a checkpoint that is yet to be made. */
  public static RestorePoint fresh(boolean stateful, StateProgress progress) {
    return new RestorePoint(UUID.randomUUID().toString(), NO_BATCH, stateful, progress);
  }

  /** Empty if another engine made the step. */
  public static Optional<RestorePoint> of(StepSubmission step) {
    Map<String, String> entries = step.restorePoint();
    // The id becomes the name of a folder, so nothing but a UUID is taken.
    return Optional.ofNullable(entries.get(QUERY))
        .map(
            id ->
                new RestorePoint(
                    UUID.fromString(id).toString(),
                    Long.parseLong(entries.getOrDefault(BATCH, "-1")),
                    Boolean.parseBoolean(entries.get(STATEFUL)),
                    Optional.ofNullable(entries.get(PROGRESS))
                        .map(json -> JsonCodec.read(json, StateProgress.class))
                        .orElse(StateProgress.NONE)));
  }

  public Map<String, String> entries() {
    return Map.of(
        QUERY,
        queryId,
        BATCH,
        Long.toString(batch),
        STATEFUL,
        Boolean.toString(stateful),
        PROGRESS,
        JsonCodec.write(progress));
  }
}
