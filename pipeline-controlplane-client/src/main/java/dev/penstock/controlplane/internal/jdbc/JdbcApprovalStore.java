package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.publication.GateWaiver;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.stream.StreamControl;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.protocol.ApprovalStore;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Approves and rejects, and moves on the run or backfill that waited for the decision. */
record JdbcApprovalStore(StoreDatabase database) implements ApprovalStore {
  @Override
  public ApprovalReply approve(String id, String reason, boolean verified) {
    NameRules.requireText("reason", reason);
    return database.change("approve", subject(id), tx -> approve(tx, id, reason, verified));
  }

  @Override
  public StoredApproval reject(String id, String reason) {
    NameRules.requireText("reason", reason);
    return database.change("reject", subject(id), tx -> reject(tx, id, reason));
  }

  @Override
  public void refused(String subject, String why) {
    database.write(tx -> AuditTrail.refusal(tx, "approve", subject, why));
  }

  private static ApprovalReply approve(StoreTx tx, String id, String reason, boolean verified) {
    StoredApproval approval = lock(tx, id, "approve", Approval.State.APPROVED);
    if (approval.state() != Approval.State.PENDING) {
      return new ApprovalReply(approval, Optional.empty());
    }
    // The command that let a run start must not also waive its gate when it is sent again.
    Optional<String> earlier = ApprovalRepository.givenBefore(tx, approval.subject(), reason);
    if (earlier.isPresent()) {
      throw PipelineException.invalid(
          "Cannot approve run %s: with that reason you gave approval %s, and now it asks for another. See 'pipeline approvals show %s', and give a reason of its own."
              .formatted(approval.subject(), earlier.get(), approval.id()));
    }
    Optional<String> obstacle = Optional.empty();
    switch (approval.kind()) {
      case PUBLISH -> obstacle = new GateWaiver(tx, approval).grant(reason, verified);
      case RUN -> {
        ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);
        RunRow run = RunRepository.lock(tx, approval.subject());
        List<StoredPolicyDecision> rulings = granted(run.standing().rulings(), approval);
        RunRepository.rule(tx, run, approval.policyVersion(), rulings, Optional.empty());
        new RunTransitions(tx, run).allow(reason);
      }
      case BACKFILL -> {
        ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);
        BackfillRow backfill = BackfillRepository.lock(tx, approval.subject());
        List<StoredPolicyDecision> rulings = granted(backfill.rulings(), approval);
        BackfillRepository.rule(
            tx, backfill.id(), approval.policyVersion(), rulings, Optional.empty());
      }
      case DEPLOY -> ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);
      case RESET ->
          new StreamControl(tx, "reset", approval.pipelineId()).approveReset(approval, reason);
    }
    return new ApprovalReply(ApprovalRepository.find(tx, approval.id()).orElseThrow(), obstacle);
  }

  private static StoredApproval reject(StoreTx tx, String id, String reason) {
    StoredApproval approval = lock(tx, id, "reject", Approval.State.REJECTED);
    if (approval.state() != Approval.State.PENDING) {
      return approval;
    }
    ApprovalRepository.decide(tx, approval, Approval.State.REJECTED, reason);
    switch (approval.kind()) {
      case PUBLISH, RUN -> {
        VersionRepository.giveUp(tx, approval.subject(), Publication.REJECTED);
        new RunTransitions(tx, RunRepository.lock(tx, approval.subject())).reject(reason);
      }
      case BACKFILL ->
          BackfillRepository.end(tx, approval.subject(), Backfill.Status.REJECTED, reason);
      case DEPLOY -> {}
      case RESET -> new StreamControl(tx, "reset", approval.pipelineId()).dropReset();
    }
    return ApprovalRepository.find(tx, approval.id()).orElseThrow();
  }

  private String subject(String id) {
    return database
        .read(tx -> ApprovalRepository.find(tx, id))
        .map(StoredApproval::subject)
        .orElse(id);
  }

  /**
   * Locks an approval's subject. The approval that is returned is either pending, and this actor
   * may decide it, or already in the wanted state.
   */
  private static StoredApproval lock(StoreTx tx, String id, String verb, Approval.State wanted) {
    String action = verb + " " + SafeText.quote(id);
    StoredApproval found = ApprovalRepository.find(tx, id).orElse(null);
    if (found == null) {
      throw PipelineException.invalid(
          "Cannot %s: no approval was asked for under that id. 'pipeline approvals list' shows those that wait."
              .formatted(action));
    }
    switch (found.kind()) {
      case PUBLISH, RUN -> RunRepository.lock(tx, found.subject());
      case BACKFILL -> BackfillRepository.lock(tx, found.subject());
      case DEPLOY -> DeploymentRepository.lock(tx);
      case RESET -> RunRepository.lockLatest(tx, NewRun.streamKey(found.pipelineId()));
    }
    StoredApproval approval = ApprovalRepository.find(tx, found.id()).orElseThrow();
    if (approval.state() == Approval.State.PENDING) {
      PolicyRepository.review(tx)
          .approver(tx.actor(), ApprovalRepository.requesters(tx, approval))
          .throwIfRefused(action);
    } else if (approval.state() != wanted) {
      throw PipelineException.invalid(
          "Cannot %s: it was %s by %s (%s)."
              .formatted(
                  action,
                  approval.state().name().toLowerCase(Locale.ROOT),
                  approval.decidedBy().orElseThrow(),
                  approval.reason().orElseThrow()));
    }
    return approval;
  }

  /** Marks the rulings that the approval covers as approved. */
  private static List<StoredPolicyDecision> granted(
      List<StoredPolicyDecision> rulings, StoredApproval approval) {
    List<String> scopes = approval.rulings().stream().map(StoredPolicyDecision::scope).toList();
    return rulings.stream()
        .map(ruling -> scopes.contains(ruling.scope()) ? ruling.approvedBy(approval.id()) : ruling)
        .toList();
  }
}
