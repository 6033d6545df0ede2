package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.effect.EffectRepository;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.StoredAttempt;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.LaunchCommand;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;

/**
 * Decides whether a request opens a new run after its key's last one has ended, and for which
 * reason.
 */
public final class RunSuccession {

  private RunSuccession() {}

  /** The reason of a key's first run. */
  static Reason first(RunOptions ask) {
    if (ask.parameters().containsKey(RunOptions.REPLAY)) {
      return Reason.CORRECTION;
    }
    if (ask.reprocess().isPresent()) {
      return Reason.REPROCESSING;
    }
    return ask.scheduled() ? Reason.SCHEDULED : Reason.MANUAL;
  }

  /**
   * Returns the reason for a new run, or empty if the run that has ended answers the request.
   *
   * @throws PipelineException if it cannot be told whether the caller means that run or a new one
   */
  static Optional<Reason> after(
      StoreTx tx,
      RunRow done,
      PipelineSpec definition,
      RunOptions ask,
      Optional<LaunchCommand> launch) {
    if (ask.runId().isEmpty() && RunRepository.definition(tx, done).isStream()) {
      return StreamSuccession.after(tx, done, definition, launch.map(LaunchCommand::worker));
    }
    LaunchOrigin origin = launch.map(LaunchCommand::origin).orElse(LaunchOrigin.NONE);
    if (ask.runId().isPresent()
        || done.isActive()
        || done.isStopped()
        || awaitsDelivery(tx, done)) {
      return Optional.empty();
    }
    if (ask.reprocess().isPresent()) {
      return Optional.of(Reason.REPROCESSING);
    }
    if (done.publication() == Publication.PUBLISHED
        && !definition.isIncremental()
        && VersionRepository.anyInvalid(tx, done.runId())) {
      return Optional.of(Reason.CORRECTION);
    }
    if (done.isRetryable()) {
      boolean kept = done.publication() == Publication.BLOCKED && ask.keepBlocked();
      return kept ? Optional.empty() : Optional.of(Reason.RETRY);
    }
    return namesItsRun(ask) || hasWorkLeft(tx, done) || isLaterTry(tx, done, origin)
        ? Optional.empty()
        : Optional.of(again(definition, ask, done.runId()));
  }

  /** As {@link #after}, where the key's last run was done and has been pruned. */
  static Optional<Reason> afterPruned(PrunedRun done, PipelineSpec definition, RunOptions ask) {
    if (ask.reprocess().isPresent()) {
      return Optional.of(Reason.REPROCESSING);
    }
    return namesItsRun(ask) ? Optional.empty() : Optional.of(again(definition, ask, done.runId()));
  }

  /** Whether a run that succeeded has yet to be shown to readers, or to be delivered. */
  public static boolean hasWorkLeft(StoreTx tx, RunRow done) {
    return SlotRepository.awaitsShowing(tx, done.runId()) || owesDelivery(tx, done);
  }

  /** Whether a repeat of the request can only mean the same run. */
  static boolean namesItsRun(RunOptions ask) {
    return ask.interval().isPresent()
        || ask.key().isPresent()
        || ask.parameters().containsKey(RunOptions.REPLAY);
  }

  /** Parameters may name one piece of work, such as a file, or be the same every night. */
  private static Reason again(PipelineSpec definition, RunOptions ask, String doneRunId) {
    if (!ask.parameters().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot launch %s: run %s has finished with the same parameters, and nothing says whether this is a repeat or new work. Give each piece of work its own --date or --key, or add --reprocess --reason TEXT."
              .formatted(definition.pipelineId(), doneRunId));
    }
    return Reason.MANUAL;
  }

  /**
   * Whether an orchestrator is trying the task again that made the run. The try must be a higher
   * one, since a launcher's name may be a constant in a crontab.
   */
  private static boolean isLaterTry(StoreTx tx, RunRow done, LaunchOrigin origin) {
    return origin.launcher().isPresent()
        && RunRecordReader.get(tx, done.runId()).attempts().stream()
            .flatMap(attempt -> ((StoredAttempt) attempt).origin().launcher().stream())
            .anyMatch(earlier -> isLaterTry(origin.launcher().get(), earlier));
  }

  private static boolean isLaterTry(
      LaunchOrigin.ExternalLauncher later, LaunchOrigin.ExternalLauncher earlier) {
    return later.system().equals(earlier.system())
        && later.job().equals(earlier.job())
        && later.runId().equals(earlier.runId())
        && later.tryNumber().orElse(1) > earlier.tryNumber().orElse(1);
  }

  /**
   * An increment's {@code after_publish} must finish first, because no later run would deliver its
   * rows.
   */
  private static boolean awaitsDelivery(StoreTx tx, RunRow done) {
    return RunRepository.definition(tx, done).isIncremental() && owesDelivery(tx, done);
  }

  /**
   * Invalidated data need not be delivered. Waiting for that would hold up the run that corrects
   * it.
   */
  private static boolean owesDelivery(StoreTx tx, RunRow done) {
    PipelineSpec kept = RunRepository.definition(tx, done);
    return done.publication() == Publication.PUBLISHED
        && kept.afterPublish().isPresent()
        && (kept.isIncremental()
            || VersionRepository.ofRun(tx, done.runId()).stream()
                .anyMatch(Materialization::isCurrent))
        && EffectRepository.lock(tx, done, EffectLedger.AFTER_PUBLISH)
            .filter(row -> row.state() == Effect.State.LANDED)
            .isEmpty()
        && InvalidInputs.objectionToDelivery(tx, done).isEmpty();
  }
}
