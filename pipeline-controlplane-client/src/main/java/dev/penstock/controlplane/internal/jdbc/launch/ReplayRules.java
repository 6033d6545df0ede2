package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.util.Optional;
import java.util.Set;

/** Decides whether a run's dead letters may be replayed. */
final class ReplayRules {
  private ReplayRules() {}

  /**
   * Checks a replay. A launch that is not a replay always passes.
   *
   * @throws PipelineException if the replay would lose rows, or double them
   */
  static void requirePossible(StoreTx tx, LaunchCommand launch) {
    String runId = launch.ask().parameters().get(RunOptions.REPLAY);
    if (runId == null) {
      return;
    }
    Optional<String> objection = objection(RunRecordReader.get(tx, runId), launch);
    if (objection.isPresent()) {
      throw PipelineException.invalid("Cannot replay run " + runId + ": " + objection.get() + ".");
    }
  }

  private static Optional<String> objection(StoredRun source, LaunchCommand launch) {
    if (!source.context().pipelineId().equals(launch.definition().pipelineId())) {
      return Optional.of(
          "it is a run of " + source.context().pipelineId() + ". Launch that pipeline");
    }
    if (launch.ask().reprocess().isPresent()) {
      return Optional.of("with --reprocess its records could be added twice. Leave that out");
    }
    if (source.deadLetterFile().isEmpty()) {
      return Optional.of("it has no dead letters");
    }
    if (source.status() != RunStatus.SUCCEEDED
        || !Set.of(Publication.PUBLISHED, Publication.NONE).contains(source.publication())) {
      return Optional.of(
          "it was not published, so the next run meets those records again. Launch it again");
    }
    if (launch.definition().deadLetters().isEmpty()) {
      return Optional.of("the definition no longer has dead_letters. Put that back");
    }
    return launch.layouts().stream()
        .filter(layout -> !layout.isIncremental())
        .findFirst()
        .map(
            layout ->
                layout.asset()
                    + " would be replaced by those records alone. Use --reprocess instead");
  }
}
