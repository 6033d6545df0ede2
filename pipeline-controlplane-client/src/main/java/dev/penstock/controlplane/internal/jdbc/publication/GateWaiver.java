package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetOwnership;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.AppendGuard;
import dev.penstock.controlplane.internal.jdbc.increment.IncrementalRuns;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.stream.StepWaiver;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Optional;

/** Publishes what the gate blocked, once someone has approved. The caller has locked the run. */
public final class GateWaiver {
  private final StoreTx tx;
  private final StoredApproval approval;
  private final RunRow run;
  private final PipelineSpec definition;

  public GateWaiver(StoreTx tx, StoredApproval approval) {
    this.tx = tx;
    this.approval = approval;
    run = RunRepository.lock(tx, approval.subject());
    definition = RunRepository.definition(tx, run);
  }

  /** Asks for the approval of a run that has just been blocked, and returns the approval's id. */
  public static String request(
      StoreTx tx, String runId, PipelineSpec definition, String version, List<String> blockers) {
    RunRow run = RunRepository.lock(tx, runId);
    RunRow.RunStanding standing = run.standing();
    String id =
        ApprovalRepository.ask(
            tx,
            run.asking(Approval.Kind.PUBLISH, definition),
            standing.policyVersion(),
            List.of(),
            Optional.of(version),
            blockers);
    RunRepository.rule(tx, run, standing.policyVersion(), standing.rulings(), Optional.of(id));
    return id;
  }

  /** Approves, or else changes nothing and returns the run whose publication must end first. */
  public Optional<String> grant(String reason, boolean verified) {
    if (definition.isStream()) {
      grantStep(reason);
      return Optional.empty();
    }
    tx.lock("asset", run.plan().layouts().stream().map(AssetLayout::asset).toList());
    List<VersionRepository.VersionDraft> held = VersionRepository.held(tx, run.runId());
    PolicyReview review = review();
    Optional<String> obstacle = new PendingPublication(tx, run, definition).obstacle();
    if (obstacle.isPresent()) {
      return obstacle;
    }
    boolean readAgain =
        definition.isIncremental() && IncrementalRuns.wasReadAgain(tx, definition, run);
    Optional<String> objection =
        objection(tx, run, held)
            .or(() -> readAgain ? Optional.empty() : AppendGuard.objection(tx, definition, run));
    if (objection.isPresent()) {
      throw PipelineException.invalid("Cannot approve run " + run.runId() + ". " + objection.get());
    }
    RunTransitions transitions = approve(review, reason, verified);
    StatementBatch writes = tx.batch();
    VersionPlacement placement = new VersionPlacement(writes, run, definition);
    if (!verified && run.plan().layouts().stream().noneMatch(AssetLayout::isInPlace)) {
      placement.withhold(held, Publication.PUBLISHING);
      writes.execute();
      transitions.unblock(
          Publication.PUBLISHING, "once a process that has its files has verified them");
      return Optional.empty();
    }
    if (readAgain) {
      placement.withhold(held, Publication.SUPERSEDED);
    } else {
      placement.take(held);
    }
    writes.execute();
    transitions.unblock(placement.conclude(), placement.detail());
    return Optional.empty();
  }

  /** Nothing of a blocked step was kept. Its input is read again, and the waiver then applies. */
  private void grantStep(String reason) {
    StreamState state = StreamStateRepository.lock(tx, run.pipelineId());
    StepWaiver waiver =
        state
            .orders()
            .waiver()
            .filter(it -> it.approvalId().equals(approval.id()))
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot approve run %s: its stream has gone on since. Reject it."
                            .formatted(run.runId())));
    RunTransitions transitions = approve(review(), reason, true);
    StreamStateRepository.save(
        tx, run.pipelineId(), state.with(state.orders().withWaiver(Optional.of(waiver.granted()))));
    VersionRepository.giveUp(tx, run.runId(), Publication.SUPERSEDED);
    transitions.unblock(
        Publication.SUPERSEDED, "the next launch reads the step's input again, under the approval");
  }

  private RunTransitions approve(PolicyReview review, String reason, boolean verified) {
    ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);

    RunRepository.rule(
        tx,
        run,
        review.version(),
        review.rulings().stream()
            .map(
                ruling ->
                    ruling.outcome() == PolicyDecision.Outcome.NEEDS_APPROVAL
                        ? ruling.approvedBy(approval.id())
                        : ruling)
            .toList(),
        Optional.empty());
    RunTransitions transitions = new RunTransitions(tx, run);
    transitions.waive(
        "version %s, despite %s%s: %s"
            .formatted(
                approval.version().orElseThrow(),
                String.join(", ", approval.waivedChecks()),
                verified ? "" : " (its seal was not verified again here)",
                reason));
    return transitions;
  }

  /** Gathers what a process needs to check that a run's waiting output may still be published. */
  public static PublicationStore.HeldOutput held(StoreTx tx, RunRow run, PipelineSpec definition) {
    boolean blocked = run.publication() == Publication.BLOCKED;
    boolean increment = definition.isIncremental();
    return new PublicationStore.HeldOutput(
        definition,
        VersionRepository.held(tx, run.runId()).stream()
            .map(VersionRepository.VersionDraft::version)
            .flatMap(
                version -> VersionRepository.sealed(tx, version.slot(), version.version()).stream())
            .toList(),
        run.standing()
            .approvalId()
            .filter(id -> blocked || run.standing().waived())
            .flatMap(id -> ApprovalRepository.find(tx, id))
            .map(StoredApproval::waivedChecks)
            .orElse(List.of()),
        blocked && increment && IncrementalRuns.wasReadAgain(tx, definition, run),
        IncrementalRuns.outOfOrder(
            tx, definition, run, increment && IncrementalRuns.movesCursor(tx, run.runId())));
  }

  private PolicyReview review() {
    PolicyReview review = PolicyRepository.review(tx).run(run, definition);
    List<StoredPolicyDecision> unlisted = review.with(PolicyDecision.Outcome.NEEDS_APPROVAL);
    String finding = "It was blocked by " + String.join(", ", approval.waivedChecks());
    review.add(
        review.rules().applies(PolicyRule.GATE, definition) && !review.rules().gateWaivable()
            ? review
                .rules()
                .refuse(
                    PolicyRule.GATE,
                    finding
                        + ", and this gate cannot be waived. "
                        + (definition.isStream()
                            ? "Fix the job, or pass over that input with 'pipeline streams reset'."
                            : "Fix the data, and launch it again."))
            : review.rules().ask(PolicyRule.GATE, finding + ".", approval.id()));
    review.throwIfRefused("approve run " + run.runId());
    if (!unlisted.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot approve run %s: since it was blocked, policy has come to ask more than this approval covers. %s it again.%s"
              .formatted(
                  run.runId(),
                  definition.isStream() ? "Use 'pipeline runs retry', and launch" : "Launch",
                  StoredPolicyDecision.lines(unlisted)));
    }
    return review;
  }

  /** Says why a run's withheld versions can no longer be published, if they cannot. */
  static Optional<String> objection(
      StoreTx tx, RunRow run, List<VersionRepository.VersionDraft> held) {
    return run.plan().layouts().stream()
        .filter(
            layout ->
                held.stream()
                    .anyMatch(draft -> draft.version().slot().asset().equals(layout.asset())))
        .flatMap(
            layout ->
                AssetOwnership.objection(
                    tx, AssetRepository.get(tx, layout.asset()), run.pipelineId(), layout, true)
                    .stream())
        .findFirst()
        .or(
            () ->
                InputPins.invalidation(tx, run.runId())
                    .map(fault -> fault.message() + " Reject the run, and launch it again."));
  }
}
