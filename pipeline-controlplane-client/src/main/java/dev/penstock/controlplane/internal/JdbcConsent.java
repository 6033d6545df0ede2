package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.controlplane.internal.policy.Rule;
import dev.penstock.controlplane.internal.policy.Rulebook;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.model.StoredApproval;
import dev.penstock.runtime.internal.protocol.Consent;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Backfill;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@link Consent}. */
public record JdbcConsent(Database database, RunRecords records) implements Consent {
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
  public Approved approve(String id, String reason, boolean verified) {
    Names.requireText("reason", reason);
    return database.change(
        "approve",
        subject(id),
        tx -> {
          StoredApproval approval = lock(tx, id, "approve", Approval.State.APPROVED);
          if (approval.state() != Approval.State.PENDING) {
            return new Approved(approval, Optional.empty());
          }
          requireNoRepeat(tx, approval, reason);
          Optional<String> obstacle = Optional.empty();
          switch (approval.kind()) {
            case PUBLISH -> obstacle = new Waiver(tx, records, approval).grant(reason, verified);
            case RUN -> {
              ApprovalRows.decide(tx, approval, Approval.State.APPROVED, reason);
              RunRow run = RunRow.lock(tx, approval.subject());
              run.rule(
                  tx,
                  approval.policyVersion(),
                  ApprovalRows.granted(run.standing().rulings(), approval),
                  Optional.empty());
              new Transitions(tx, run).allow(reason);
            }
            case BACKFILL -> {
              ApprovalRows.decide(tx, approval, Approval.State.APPROVED, reason);
              BackfillRow backfill = BackfillRow.lock(tx, approval.subject());
              backfill.rule(
                  tx,
                  Backfill.Status.OPEN,
                  approval.policyVersion(),
                  ApprovalRows.granted(backfill.rulings(), approval),
                  Optional.empty());
            }
            case DEPLOY -> ApprovalRows.decide(tx, approval, Approval.State.APPROVED, reason);
          }
          return new Approved(ApprovalRows.find(tx, approval.id()).orElseThrow(), obstacle);
        });
  }

  @Override
  public StoredApproval reject(String id, String reason) {
    Names.requireText("reason", reason);
    return database.change(
        "reject",
        subject(id),
        tx -> {
          StoredApproval approval = lock(tx, id, "reject", Approval.State.REJECTED);
          if (approval.state() != Approval.State.PENDING) {
            return approval;
          }
          ApprovalRows.decide(tx, approval, Approval.State.REJECTED, reason);
          switch (approval.kind()) {
            case PUBLISH, RUN -> {
              Versions.reject(tx, approval.subject());
              new Transitions(tx, RunRow.lock(tx, approval.subject())).reject(reason);
            }
            case BACKFILL ->
                BackfillRow.lock(tx, approval.subject()).end(tx, Backfill.Status.REJECTED, reason);
            case DEPLOY -> {}
          }
          return ApprovalRows.find(tx, approval.id()).orElseThrow();
        });
  }

  @Override
  public void refused(String subject, String why) {
    database.write(tx -> Journal.refusal(tx, "approve", subject, why));
  }

  private String subject(String id) {
    return database.read(tx -> ApprovalRows.find(tx, id)).map(StoredApproval::subject).orElse(id);
  }

  /** Returns it pending, for this actor to decide; or else already in the wanted state. */
  private StoredApproval lock(Tx tx, String id, String verb, Approval.State wanted) {
    String cannot = verb + " " + Plain.quote(id);
    StoredApproval found =
        ApprovalRows.find(tx, id)
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot "
                            + cannot
                            + ": no approval was asked for under that id. 'pipeline approvals list' shows those that wait."));
    switch (found.kind()) {
      case PUBLISH, RUN -> RunRow.lock(tx, found.subject());
      case BACKFILL -> BackfillRow.lock(tx, found.subject());
      case DEPLOY -> DeploymentRows.lock(tx);
    }
    StoredApproval approval = ApprovalRows.find(tx, found.id()).orElseThrow();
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
  private static void requireNoRepeat(Tx tx, StoredApproval approval, String reason) {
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

  private void requireEntitled(Tx tx, StoredApproval approval, String action) {
    Review review = new Review(tx, records);
    Rulebook.Approvers approvers = review.rules().approvers();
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
                  Rule.APPROVALS,
                  requester.get() + " asked for it, so someone else has to decide."));
    }
    if (!approvers.names().isEmpty() && approvers.names().stream().noneMatch(isActor)) {
      review.add(
          review
              .rules()
              .refuse(
                  Rule.APPROVALS,
                  tx.actor()
                      + " is no approver. Ask one of: "
                      + String.join(", ", approvers.names())
                      + "."));
    }
    review.throwIfRefused(action);
  }
}
