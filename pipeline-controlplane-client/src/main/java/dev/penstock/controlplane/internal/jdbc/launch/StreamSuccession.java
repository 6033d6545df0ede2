package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.util.Optional;

/** Decides when the launch of a stream opens a child run. One run is one deployment of its code. */
final class StreamSuccession {
  private StreamSuccession() {}

  /** Refuses whatever would give a stream a second key, and so a second run beside the first. */
  static void requirePlain(PipelineSpec definition, RunOptions ask) {
    if (!definition.isStream() || ask.runId().isPresent()) {
      return;
    }
    String cannot = "Cannot launch " + definition.pipelineId() + ": it is a stream, ";
    if (ask.parameters().containsKey(RunOptions.REPLAY)) {
      throw PipelineException.invalid(
          cannot + "whose dead letters go back with 'pipeline streams replay'.");
    }
    if (ask.reprocess().isPresent()) {
      throw PipelineException.invalid(
          cannot + "which reads earlier input again after 'pipeline streams reset'.");
    }
    if (ask.key().isPresent() || !ask.parameters().isEmpty()) {
      throw PipelineException.invalid(
          cannot + "which takes no key and no parameters. Pass its settings in variables.");
    }
  }

  /**
   * Returns the reason for a new run after one that has ended. After a blocked step the same code
   * would only be blocked again, and a supervisor would ask for a new approval at each restart.
   *
   * @param worker the process that would run it, if that is known
   */
  static Optional<Reason> after(
      StoreTx tx, RunRow done, PipelineSpec definition, Optional<WorkerIdentity> worker) {
    if (done.status() == RunStatus.CANCELLED) {
      return Optional.empty();
    }
    if (done.publication() == Publication.BLOCKED || done.publication() == Publication.REJECTED) {
      boolean reset =
          StreamStateRepository.get(tx, done.pipelineId()).orders().approvedReset().isPresent();
      return Optional.of(Reason.RETRY)
          .filter(any -> reset || upgrade(tx, done, definition, worker).isPresent());
    }
    return Optional.of(done.isRetryable() ? Reason.RETRY : Reason.MANUAL);
  }

  /** Says how the launched code differs from what a run has started with, if it does. */
  static Optional<String> upgrade(
      StoreTx tx, RunRow run, PipelineSpec definition, Optional<WorkerIdentity> worker) {
    if (!definition.equals(RunRepository.definition(tx, run))) {
      return Optional.of("another definition");
    }
    return worker.flatMap(
        now -> RunRepository.lastWorker(tx, run.runId()).flatMap(now::otherCodeThan));
  }
}
