package dev.penstock.controlplane.internal.jdbc.stream;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidationCascade;
import dev.penstock.controlplane.internal.jdbc.publication.PendingPublication;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.step.StepRepository;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Answers the calls of the job that runs a stream. Each changes nothing unless its attempt holds
 * the run.
 */
public final class StreamAttempt {
  private final StoreTx tx;
  private final AttemptStore.AttemptLease lease;
  private final RunRow run;
  private final StreamState state;
  private final StepLedger ledger;

  /** Locks the run and its stream's state. */
  public StreamAttempt(StoreTx tx, AttemptStore.AttemptLease lease) {
    this.tx = tx;
    this.lease = lease;
    run = RunRepository.lock(tx, lease.runId());
    if (!RunRepository.definition(tx, run).isStream()) {
      throw PipelineException.invalid(
          "Cannot use run " + run.runId() + " as a stream: it is a batch run.");
    }
    if (!run.key().equals(NewRun.streamKey(run.pipelineId()))) {
      throw PipelineException.invalid(
          "Cannot use run %s as a stream: it was opened for a batch job with a key or parameters. Launch the stream by itself."
              .formatted(run.runId()));
    }
    state = StreamStateRepository.lock(tx, run.pipelineId());
    ledger = new StepLedger(tx, run.pipelineId());
  }

  public StreamStore.StreamReply state() {
    return reply(run, state);
  }

  public StreamStore.StreamReply settle(Optional<StepMarker> marker) {
    return settling(marker, settlement -> settlement.settle(Optional.of(run.attemptName())));
  }

  public StreamStore.StreamReply restore(String job, Optional<StepMarker> marker) {
    return settling(marker, settlement -> settlement.restore(run.attemptName(), job));
  }

  public StreamStore.StreamReply decide(StepSubmission step) {
    return change(
        () -> {
          if (state.find(step.version()).isPresent()) {
            return state;
          }
          ledger.lockAssets(run, state);
          return new StepDecision(tx, run, state, step).make();
        });
  }

  public StreamStore.StreamReply confirm(long step, Map<String, OffsetRanges> written) {
    return brokenRules(step)
        .map(reason -> invalidate(step, written, reason))
        .orElseGet(() -> change(() -> confirmed(step, written)));
  }

  public StreamStore.StreamReply invalidate(
      long step, Map<String, OffsetRanges> written, String reason) {
    return change(
        () -> {
          StreamState next = confirmed(step, written);
          List<String> outputs =
              List.copyOf(next.head().orElseThrow().submission().outputs().keySet());
          outputs.forEach(
              asset -> InvalidationCascade.mark(tx, PartitionSelection.all(asset), true, reason));
          new RunTransitions(tx, run)
              .fail(
                  StoredFailure.of(
                      FailureClass.BAD_DATA,
                      "Cannot go on with %s: %s. Batch runs do not read %s until you have repaired the rows, and run 'pipeline assets invalidate ASSET --undo'."
                          .formatted(run.pipelineId(), reason, String.join(" or ", outputs))));
          return next;
        });
  }

  public StreamStore.StreamReply report(StreamPosition ends) {
    return change(
        () ->
            state.with(
                state.lag().reported(ends, state.position(), EpochMicros.toInstant(tx.now()))));
  }

  private StreamStore.StreamReply settling(
      Optional<StepMarker> marker, Function<StreamSettlement, StreamState> settle) {
    return change(
        () -> {
          ledger.lockAssets(run, state);
          StreamSettlement settlement = new StreamSettlement(tx, run, state, marker);
          Optional<String> objection = settlement.objection().or(this::unfinishedBatch);
          objection.ifPresent(
              why ->
                  new RunTransitions(tx, run).fail(StoredFailure.of(FailureClass.CONFLICT, why)));
          return objection.isPresent()
              ? state
              : LostSteps.note(tx, settle.apply(settlement), marker);
        });
  }

  private StreamState confirmed(long step, Map<String, OffsetRanges> written) {
    if (Stream.concat(state.head().stream(), state.decided().stream())
        .noneMatch(it -> it.number() == step)) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot confirm step %s of %s: it is not decided, as after a release. Launch the stream again."
              .formatted(step, run.pipelineId()));
    }
    ledger.lockAssets(run, state);
    return ledger.confirmThrough(state, step, written);
  }

  /**
   * Says which rules the steps up to this one break, on an engine whose steps cannot be blocked.
   */
  private Optional<String> brokenRules(long last) {
    PipelineSpec definition = RunRepository.definition(tx, run);
    if (!definition.stream().orElseThrow().engine().commitsUnasked()) {
      return Optional.empty();
    }
    return state.decided().stream()
        .filter(step -> step.number() <= last && step.runId().equals(run.runId()))
        .flatMap(
            step ->
                new StepGate(definition, step.submission())
                    .blockers(Optional.empty()).values().stream()
                        .flatMap(List::stream)
                        .distinct()
                        .reduce((some, more) -> some + ", " + more)
                        .map(
                            rules ->
                                "step %s broke %s after its rows were visible, reading from %s to %s"
                                    .formatted(
                                        step.number(),
                                        SafeText.shorten(rules, 300),
                                        SafeText.shorten(state.position().describe(), 300),
                                        SafeText.shorten(
                                            step.submission().position().describe(), 300)))
                        .stream())
        .findFirst();
  }

  private Optional<String> unfinishedBatch() {
    return new PendingPublication(tx, run, RunRepository.definition(tx, run))
        .obstacle()
        .map(
            id ->
                "Cannot start %s: run %s is still publishing to its table. Finish that with 'pipeline recover'."
                    .formatted(run.pipelineId(), id));
  }

  private StreamStore.StreamReply change(Supplier<StreamState> change) {
    if (!run.isHeldBy(lease)) {
      return state();
    }
    StreamState next = change.get();
    if (!next.equals(state)) {
      StreamStateRepository.save(tx, run.pipelineId(), next);
    }
    return reply(RunRepository.get(tx, run.runId()), next);
  }

  private StreamStore.StreamReply reply(RunRow now, StreamState next) {
    Map<String, StepRange> upstream = new TreeMap<>();
    for (InputSpec input : RunRepository.definition(tx, run).inputs()) {
      if (input.external().isEmpty()) {
        StepRepository.head(tx, input.asset())
            .ifPresent(head -> upstream.put(input.asset(), head.steps()));
      }
    }
    Optional<String> ended =
        now.isHeldBy(lease)
            ? Optional.empty()
            : Optional.of(
                "Attempt %s of run %s has ended, so it commits no further step."
                    .formatted(lease.attempt(), lease.runId()));
    return new StreamStore.StreamReply(ended, StoreSchema.storeId(tx), next, upstream);
  }
}
