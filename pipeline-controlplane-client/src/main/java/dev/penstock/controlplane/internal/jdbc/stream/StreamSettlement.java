package dev.penstock.controlplane.internal.jdbc.stream;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.step.StepRepository;
import dev.penstock.runtime.internal.model.run.WorkerIdentity;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepWaiver;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;

/**
 * Settles the steps that were decided when a job died or was fenced, by the marker that its sink
 * shows. The caller has locked the stream's latest run, its pipeline and its outputs.
 */
record StreamSettlement(StoreTx tx, RunRow run, StreamState state, Optional<StepMarker> marker) {

  /** Says why the stream cannot go on from this marker without losing rows or doubling them. */
  Optional<String> objection() {
    if (state.orders().approvedReset().isPresent()) {
      return Optional.empty();
    }
    String reset = "pipeline streams reset " + run.pipelineId() + " --to ";
    return disagreement(reset)
        .or(() -> foreignRows(reset))
        .map(why -> "Cannot go on with " + run.pipelineId() + ": " + why);
  }

  /** Returns the state with no step left decided. */
  StreamState settle(Optional<String> attempt) {
    StepLedger ledger = new StepLedger(tx, run.pipelineId());
    StreamState known =
        marker
            .filter(it -> state.find(it.version()).isPresent())
            .map(it -> ledger.confirmThrough(state, it.step(), it.written()))
            .orElse(state);
    ledger.voidDecided(known, 0);
    return goingOn(known, attempt);
  }

  /** Returns the state with only those steps left decided that the marker's state will commit. */
  StreamState restore(String attempt, String job) {
    long last = marker.flatMap(it -> state.find(it.version())).map(DecidedStep::number).orElse(0L);
    new StepLedger(tx, run.pipelineId()).voidDecided(state, last);
    return goingOn(state, Optional.of(attempt))
        .restoredBy(job, state.decided().stream().filter(step -> step.number() <= last).toList());
  }

  private StreamState goingOn(StreamState known, Optional<String> attempt) {
    // A step's number is a generation, which must exceed any that a sink or a slot has seen.
    StreamState next =
        known
            .settled(attempt.or(state::settledBy))
            .skipping(marker.map(StepMarker::step).orElse(0L));
    for (AssetLayout layout : run.plan().layouts()) {
      next = next.skipping(VersionRepository.lastGeneration(tx, AssetSlot.whole(layout.asset())));
    }
    return attempt.isPresent()
        ? next.with(next.orders().withWaiver(next.orders().waiver().filter(this::stays)))
        : next;
  }

  private Optional<String> disagreement(String reset) {
    Optional<DecidedStep> head = state.head();
    if (marker.isPresent() ? state.find(marker.get().version()).isPresent() : head.isEmpty()) {
      return Optional.empty();
    }
    if (marker.map(StepMarker::version).equals(head.map(step -> step.submission().sinkVersion()))) {
      return Optional.empty();
    }
    if (head.filter(this::wroteElsewhere).isPresent()) {
      return Optional.of(
              "step %s to its earlier outputs may or may not have committed. Launch the earlier definition once, and stop it."
                  .formatted(state.nextStep() - 1))
          .filter(any -> state.decided().stream().anyMatch(this::wroteElsewhere));
    }
    if (marker.isEmpty()) {
      return Optional.of(
          "the store has step %s, and its sink shows no step at all. The sink was emptied or made anew, or the connection leads elsewhere. Mend that, or choose where to go on: %searliest|latest|TIME --reason TEXT"
              .formatted(head.orElseThrow().number(), reset));
    }
    return Optional.of(
        "its sink shows step %s, and the store has %s. One of them was restored from a backup, or another store writes there. To go on from what the sink has: %scommitted --reason TEXT"
            .formatted(
                marker.get().step(),
                head.map(step -> "step " + step.number()).orElse("none")
                    + (marker.get().storeId().equals(StoreSchema.storeId(tx))
                        ? ""
                        : ", and another id than the marker's"),
                reset));
  }

  /**
   * An output that comes from another stream, or back after a time, is not where the position says.
   */
  private Optional<String> foreignRows(String reset) {
    return run.plan().layouts().stream()
        .filter(
            layout ->
                StepRepository.head(tx, layout.asset())
                    .filter(row -> state.find(row.version().version()).isEmpty())
                    .isPresent())
        .findFirst()
        .map(
            layout ->
                "%s was last written by another stream, or by this one before it went on without it, so rows could be doubled or missing. Choose where to go on: %searliest|latest|TIME|committed --reason TEXT"
                    .formatted(layout.asset(), reset));
  }

  private boolean wroteElsewhere(DecidedStep step) {
    return run.plan().layouts().stream()
        .noneMatch(layout -> step.submission().outputs().containsKey(layout.asset()));
  }

  /**
   * A new run makes the question of an earlier block moot. An approval holds only for the same
   * definition and code.
   */
  private boolean stays(StepWaiver waiver) {
    if (waiver.approved()) {
      return waiver.definitionDigest().equals(run.definitionDigest()) && hasCodeOf(waiver.runId());
    }
    // Waiting for its row could deadlock with somebody who is approving it.
    RunRepository.lockIfFree(tx, waiver.runId())
        .filter(blocked -> blocked.publication() == Publication.BLOCKED)
        .ifPresent(
            blocked -> {
              VersionRepository.giveUp(tx, blocked.runId(), Publication.SUPERSEDED);
              new RunTransitions(tx, blocked)
                  .giveUp("run " + run.runId() + " reads the step's input again");
            });
    return false;
  }

  private boolean hasCodeOf(String blockedRunId) {
    WorkerIdentity worker = RunRepository.lastWorker(tx, run.runId()).orElseThrow();
    return RunRepository.lastWorker(tx, blockedRunId).flatMap(worker::otherCodeThan).isEmpty();
  }
}
