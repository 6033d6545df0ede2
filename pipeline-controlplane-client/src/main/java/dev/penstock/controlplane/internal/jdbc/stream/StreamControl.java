package dev.penstock.controlplane.internal.jdbc.stream;

import dev.penstock.controlplane.internal.jdbc.alert.AlertSource;
import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Attempt;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.RunStatus;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Carries out what an operator asks of a stream. */
public final class StreamControl {
  private static final String RESET_RULE = "reset";

  private final StoreTx tx;
  private final String verb;
  private final String pipelineId;
  private final RunRow run;
  private final StreamState state;

  /**
   * Locks the stream against new runs, and its latest run and its state against every other change.
   *
   * @param verb what is asked, for messages
   */
  public StreamControl(StoreTx tx, String verb, String pipelineId) {
    this.tx = tx;
    this.verb = verb;
    this.pipelineId = pipelineId;
    run =
        RunRepository.lockLatest(tx, StreamStatuses.requireRun(tx, verb, pipelineId).key())
            .orElseThrow();
    state = StreamStateRepository.lock(tx, pipelineId);
  }

  public StreamStatus stop(String reason) {
    if (state.orders().stopOf(run.runId()).isEmpty()) {
      AuditTrail.change(tx, "stream.stopped", pipelineId, "run " + run.runId() + ": " + reason);
      save(state.orders().withStop(new StreamOrders.StopOrder(run.runId(), tx.actor(), reason)));
    }
    if (!run.status().isFinal() && !isHeld()) {
      new RunTransitions(tx, run)
          .endStream(
              Attempt.Outcome.LOST,
              new StreamOrders.StopOrder(run.runId(), tx.actor(), reason).describe());
    }
    return status();
  }

  public StreamStatus requestSavepoint() {
    if (RunRepository.definition(tx, run).stream().orElseThrow().engine()
        != StreamSpec.StreamEngine.FLINK) {
      throw PipelineException.invalid(
          "Cannot take a savepoint of %s: only a stream on Flink has any.".formatted(pipelineId));
    } else if (!isHeld()) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot take a savepoint of %s: no job holds it. Launch it first.".formatted(pipelineId));
    }
    AuditTrail.change(tx, "stream.savepoint_asked", pipelineId, "run " + run.runId());
    save(
        state
            .orders()
            .withSavepoint(new StreamOrders.SavepointOrder(run.runId(), UniqueIds.next())));
    return status();
  }

  /**
   * The request names the head, so an approval never covers a position that its approver did not
   * see.
   */
  public StoredApproval requestReset(ResetTarget target, String reason) {
    requireUnheld();
    PipelineSpec definition = RunRepository.definition(tx, run);
    requireSuited(target, definition.stream().orElseThrow().engine());
    if (target.time().isPresent() && definition.readsChanges()) {
      throw PipelineException.invalid(
          "Cannot reset %s to a time: PostgreSQL keeps no changes that were read. Reset it to earliest for a new snapshot, or to latest."
              .formatted(pipelineId));
    }
    Optional<StreamOrders.ResetOrder> earlier =
        state.orders().approvedReset().filter(it -> it.target().equals(target));
    if (earlier.isPresent()) {
      return ApprovalRepository.find(tx, earlier.get().approvalId()).orElseThrow();
    }
    String finding =
        "It moves the stream from %s to %s, which may skip input or write rows again.%s The reason given: %s"
            .formatted(
                SafeText.shorten(state.position().describe(), 1_000),
                target.describe(),
                target.dropState()
                    ? " It drops the job's state, so open windows, totals, joins and known keys start from nothing there."
                    : "",
                reason);
    StoredPolicyDecision ruling =
        new StoredPolicyDecision(
            RESET_RULE,
            PolicyDecision.Outcome.NEEDS_APPROVAL,
            finding,
            Optional.empty(),
            scope(target));
    ApprovalRepository.ApprovalSubject subject =
        new ApprovalRepository.ApprovalSubject(
            Approval.Kind.RESET,
            StreamStateRepository.name(pipelineId),
            pipelineId,
            tx.actor(),
            AlertSource.of(definition));
    String id =
        ApprovalRepository.require(
                tx, subject, PolicyRepository.review(tx).version(), List.of(ruling))
            .orElseThrow();
    save(
        state.orders().withAskedReset(Optional.of(new StreamOrders.ResetOrder(id, target, false))));
    return ApprovalRepository.find(tx, id).orElseThrow();
  }

  public void approveReset(StoredApproval approval, String reason) {
    requireUnheld();
    StreamOrders.ResetOrder asked = state.orders().askedReset().orElseThrow();
    if (!approval.rulings().get(0).scope().equals(scope(asked.target()))) {
      throw PipelineException.invalid(
          "Cannot approve the reset of %s: the stream has moved on since it was asked for. Reject it, and ask again."
              .formatted(pipelineId));
    }
    ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);
    save(state.orders().withAskedReset(Optional.empty()).withApprovedReset(asked));
  }

  public void dropReset() {
    save(state.orders().withAskedReset(Optional.empty()));
  }

  public StreamStore.StreamReply abandoned() {
    requireUnheld();
    return new StreamStore.StreamReply(Optional.empty(), StoreSchema.storeId(tx), state, Map.of());
  }

  public StreamStatus release(long nextStep, Optional<StepMarker> marker) {
    requireUnheld();
    if (state.nextStep() != nextStep) {
      throw new PipelineException(
          ExitCode.RETRYABLE,
          "Cannot release %s: a job has gone on with it meanwhile. Look at it again."
              .formatted(pipelineId));
    }
    if (!state.decided().isEmpty()) {
      new StepLedger(tx, pipelineId).lockAssets(run, state);
      StreamSettlement settlement = new StreamSettlement(tx, run, state, marker);
      Optional<String> objection = settlement.objection();
      if (objection.isPresent()) {
        throw new PipelineException(ExitCode.FAILED, objection.get());
      }
      StreamStateRepository.save(tx, pipelineId, settlement.settle(Optional.empty()));
    }
    AuditTrail.change(
        tx,
        "stream.released",
        pipelineId,
        "with " + SafeText.count(state.decided().size(), "decided step"));
    return status();
  }

  private void requireSuited(ResetTarget target, StreamSpec.StreamEngine engine) {
    boolean onFlink = engine == StreamSpec.StreamEngine.FLINK;
    boolean hasState =
        target.savepoint().isPresent() || target.kind() == ResetTarget.ResetKind.COMMITTED;
    if (target.savepoint().isPresent() && !onFlink) {
      throw PipelineException.invalid(
          "Cannot reset %s to a savepoint: only a stream on Flink has any. Give earliest, latest, committed or a time."
              .formatted(pipelineId));
    } else if (target.dropState() && engine == StreamSpec.StreamEngine.KAFKA) {
      throw PipelineException.invalid(
          "Cannot drop the state of %s: a stream on plain Kafka has none. Ask for the reset without that."
              .formatted(pipelineId));
    } else if (target.kind() == ResetTarget.ResetKind.COMMITTED
        && engine == StreamSpec.StreamEngine.BEAM) {
      throw PipelineException.invalid(
          "Cannot reset %s to committed: the output of a stream on Beam records no position. Choose earliest, latest or a time."
              .formatted(pipelineId));
    } else if (onFlink && hasState == target.dropState()) {
      throw PipelineException.invalid(
          (hasState
                  ? "Cannot drop the state of %s: that reset restores it. Ask for the reset without that."
                  : "Cannot reset %s there and keep its state: Flink's state has its own offsets. Add --drop-state, or give a savepoint's path.")
              .formatted(pipelineId));
    }
  }

  private String scope(ResetTarget target) {
    return UniqueIds.digest(
        JsonCodec.write(
            List.of(RESET_RULE, pipelineId, target, state.head().map(DecidedStep::version))));
  }

  /** Just after an outage of the store, a lease that has run out may belong to a live job. */
  private boolean isHeld() {
    return run.status() == RunStatus.RUNNING && !run.hasExpired(tx.lapsedBy());
  }

  private void requireUnheld() {
    if (isHeld()) {
      throw new PipelineException(
          ExitCode.BUSY,
          "Cannot %s %s: a job holds it until %s. Stop it first with 'pipeline streams stop %2$s --reason TEXT', or wait for that time if the job is dead."
              .formatted(
                  verb,
                  pipelineId,
                  EpochMicros.toInstant(run.leaseUntil().orElseThrow())
                      .truncatedTo(ChronoUnit.SECONDS)
                      .plusSeconds(1)));
    }
  }

  private void save(StreamOrders orders) {
    StreamStateRepository.save(tx, pipelineId, state.with(orders));
  }

  private StreamStatus status() {
    return StreamStatuses.of(tx, RunRepository.get(tx, run.runId()));
  }
}
