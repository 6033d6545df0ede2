package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyDocument;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.controlplane.internal.jdbc.publication.GateWaiver;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.internal.protocol.ApprovalStore;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Publication;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@link ApprovalStore}. */
public record JdbcApprovalStore(StoreDatabase database) implements ApprovalStore {
  private static final String GIVEN_BEFORE =
"""
SELECT approval_id FROM pipeline_approval
WHERE subject = :subject AND kind = 'RUN' AND state = 'APPROVED' AND decided_by = :actor AND reason = :reason
""";

  private static final String JOINED =
"""
SELECT DISTINCT actor FROM pipeline_audit
WHERE subject IN (:subject, (SELECT backfill_id FROM pipeline_run WHERE run_id = :subject))
  AND action IN ('launch.joined', 'backfill.amended')
""";

  @Override
  public ApprovalReply approve(String id, String reason, boolean verified) {
    NameRules.requireText("reason", reason);
    return database.change(
        "approve",
        subject(id),
        tx -> {
          StoredApproval approval = lock(tx, id, "approve", Approval.State.APPROVED);
          if (approval.state() != Approval.State.PENDING) {
            return new ApprovalReply(approval, Optional.empty());
          }
          requireNoRepeat(tx, approval, reason);
          Optional<String> obstacle = Optional.empty();
          switch (approval.kind()) {
            case PUBLISH -> obstacle = new GateWaiver(tx, approval).grant(reason, verified);
            case RUN -> {
              ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);
              RunRow run = RunRepository.lock(tx, approval.subject());
              RunRepository.rule(tx, run,
                  approval.policyVersion(),
                  ApprovalRepository.granted(run.standing().rulings(), approval),
                  Optional.empty());
              new RunTransitions(tx, run).allow(reason);
            }
            case BACKFILL -> {
              ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);
              BackfillRow backfill = BackfillRow.lock(tx, approval.subject());
              backfill.rule(
                  tx,
                  Backfill.Status.OPEN,
                  approval.policyVersion(),
                  ApprovalRepository.granted(backfill.rulings(), approval),
                  Optional.empty());
            }
            case DEPLOY -> ApprovalRepository.decide(tx, approval, Approval.State.APPROVED, reason);
          }
          return new ApprovalReply(ApprovalRepository.find(tx, approval.id()).orElseThrow(), obstacle);
        });
  }

  @Override
  public StoredApproval reject(String id, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "reject",
        subject(id),
        tx -> {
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
                BackfillRow.lock(tx, approval.subject()).end(tx, Backfill.Status.REJECTED, reason);
            case DEPLOY -> {}
          }
          return ApprovalRepository.find(tx, approval.id()).orElseThrow();
        });
  }

  @Override
  public void refused(String subject, String why) {
    database.write(tx -> AuditTrail.refusal(tx, "approve", subject, why));
  }

  private String subject(String id) {
    return database.read(tx -> ApprovalRepository.find(tx, id)).map(StoredApproval::subject).orElse(id);
  }

  /** Returns it pending, for this actor to decide; or else already in the wanted state. */
  private StoredApproval lock(StoreTx tx, String id, String verb, Approval.State wanted) {
    String cannot = verb + " " + SafeText.quote(id);
    StoredApproval found =
        ApprovalRepository.find(tx, id)
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot "
                            + cannot
                            + ": no approval was asked for under that id. 'pipeline approvals list' shows those that wait."));
    switch (found.kind()) {
      case PUBLISH, RUN -> RunRepository.lock(tx, found.subject());
      case BACKFILL -> BackfillRow.lock(tx, found.subject());
      case DEPLOY -> DeploymentRepository.lock(tx);
    }
    StoredApproval approval = ApprovalRepository.find(tx, found.id()).orElseThrow();
    if (approval.state() == Approval.State.PENDING) {
      requireEntitled(tx, approval, cannot);
    } else if (approval.state() != wanted) {
      throw PipelineException.invalid(
          "Cannot %s: it was %s by %s (%s)."
              .formatted(
                  cannot,
                  approval.state().name().toLowerCase(Locale.ROOT),
                  approval.decidedBy().orElseThrow(),
                  approval.reason().orElseThrow()));
    }
    return approval;
  }

  /** The command that let a run start, sent again, must not also waive its gate. */
  private static void requireNoRepeat(StoreTx tx, StoredApproval approval, String reason) {
    Optional<String> earlier =
        tx.query(GIVEN_BEFORE)
            .bind("subject", approval.subject())
            .bind("actor", tx.actor())
            .bind("reason", reason)
            .mapTo(String.class)
            .findFirst();
    if (earlier.isPresent()) {
      throw PipelineException.invalid(
          "Cannot approve run %s: with that reason you gave approval %s, and now it asks for another. See 'pipeline approvals show %s', and give a reason of its own."
              .formatted(approval.subject(), earlier.get(), approval.id()));
    }
  }

  private void requireEntitled(StoreTx tx, StoredApproval approval, String action) {
    PolicyReview review = new PolicyReview(tx);
    PolicyDocument.ApproverRule approvers = review.rules().approvers();
    Predicate<String> isActor = name -> name.strip().equalsIgnoreCase(tx.actor().strip());
    Optional<String> requester =
        Stream.concat(
                Stream.of(approval.requestedBy()),
                tx
                    .query(JOINED)
                    .bind("subject", approval.subject())
                    .mapTo(String.class)
                    .list()
                    .stream())
            .filter(isActor)
            .findFirst();
    if (approvers.secondPerson() && requester.isPresent()) {
      review.add(
          review
              .rules()
              .refuse(
                  PolicyRule.APPROVALS,
                  requester.get() + " asked for it, so someone else has to decide."));
    }
    if (!approvers.names().isEmpty() && approvers.names().stream().noneMatch(isActor)) {
      review.add(
          review
              .rules()
              .refuse(
                  PolicyRule.APPROVALS,
                  tx.actor()
                      + " is no approver. Ask one of: "
                      + String.join(", ", approvers.names())
                      + "."));
    }
    review.throwIfRefused(action);
  }
}
