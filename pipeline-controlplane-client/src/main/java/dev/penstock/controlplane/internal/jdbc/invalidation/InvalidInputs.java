package dev.penstock.controlplane.internal.jdbc.invalidation;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InputVersion;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InvalidInput;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Optional;

/** Checks a run for inputs that are invalid, or were made from something invalid. */
public final class InvalidInputs {
  private InvalidInputs() {}

  /** Keeps invalidations waiting until this transaction ends, so none misses what it publishes. */
  public static void excludeInvalidations(StoreTx tx) {
    tx.lockShared(InvalidationRepository.LOCK, List.of("store"));
  }

  /** Finds the first such input among a run's pins, and calls {@link #excludeInvalidations}. */
  public static Optional<InvalidInput> ofRun(StoreTx tx, String runId) {
    excludeInvalidations(tx);
    List<InputVersion> doubtful = InvalidationRepository.doubtfulInputs(tx, runId);
    return doubtful.isEmpty()
        ? Optional.empty()
        : among(tx, doubtful, RunRepository.get(tx, runId).plan().slots()).stream().findFirst();
  }

  /** Finds them among the inputs of a run that is to write the given slots. */
  public static List<InvalidInput> among(
      StoreTx tx, List<InputVersion> inputs, List<AssetSlot> outputs) {
    return new InvalidSourceSearch(
            runId -> InvalidationRepository.doubtfulInputs(tx, runId),
            runId -> InvalidationRepository.outputs(tx, runId))
        .among(inputs, outputs);
  }

  /** Why a published run's output must not be passed on by {@code after_publish}, if so. */
  public static Optional<String> objectionToDelivery(StoreTx tx, RunRow run) {
    return InvalidationRepository.invalidOutput(tx, run.runId())
        .map("Its output %s was invalidated."::formatted)
        .or(() -> ofRun(tx, run.runId()).map(InvalidInput::sentence));
  }

  /** Throws a {@link PipelineException} that says to wait, if there is such an objection. */
  public static void requireDeliverable(StoreTx tx, RunRow run) {
    Optional<String> objection = objectionToDelivery(tx, run);
    if (objection.isPresent()) {
      throw new PipelineException(
          ExitCode.WAITING,
          "Cannot start after_publish for run %s. %s Correct that and launch with --reprocess, or undo the invalidation and run 'pipeline runs launch %s'."
              .formatted(run.runId(), objection.get(), run.runId()));
    }
  }
}
