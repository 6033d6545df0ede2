package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.time.Instant;
import java.util.Optional;

/**
 * What decides whether an old run may be pruned.
 *
 * @param delivered whether its {@code after_publish} command has landed
 * @param followed whether its key has a later run
 */
public record PruneCandidate(
    String runId,
    String definitionDigest,
    String parameters,
    String status,
    Publication publication,
    Optional<Instant> endedAt,
    boolean hasDeadLetters,
    boolean delivered,
    boolean followed) {

  boolean mayGo(PipelineSpec definition) {
    return switch (publication) {
      // An increment's rows are still in its table, and only its key stops a second append.
      case PUBLISHED ->
          !definition.isIncremental()
              && (definition.afterPublish().isEmpty() || delivered || followed);
      // The dead letters of a job with no outputs must stay replayable, and only once.
      case NONE -> !status.equals(RunStatus.SUCCEEDED.name()) || (!hasDeadLetters && !isReplay());
      case BLOCKED, PUBLISHING -> false;
      case SUPERSEDED, REJECTED, VOID -> true;
    };
  }

  private boolean isReplay() {
    return JsonCodec.readMap(parameters, String.class).containsKey(RunOptions.REPLAY);
  }
}
