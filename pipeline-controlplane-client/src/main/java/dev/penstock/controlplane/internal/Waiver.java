package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.controlplane.internal.policy.Rule;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Ruling;
import dev.penstock.runtime.internal.model.StoredApproval;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Upkeep;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.Publication;
import java.util.List;
import java.util.Optional;

/** Publishes what the gate blocked, once someone has approved. The caller has locked the run. */
public final class Waiver {
  private final Tx tx;
  private final RunRecords records;
  private final StoredApproval approval;
  private final RunRow run;
  private final PipelineSpec definition;

  public Waiver(Tx tx, RunRecords records, StoredApproval approval) {
    this.tx = tx;
    this.records = records;
    this.approval = approval;
    run = RunRow.lock(tx, approval.subject());
    definition = records.definition(tx, run);
  }

  /** Approves, or else changes nothing and returns the run whose publication must end first. */
  public Optional<String> grant(String reason, boolean verified) {
    tx.lock("asset", run.plan().layouts().stream().map(Layout::asset).toList());
    List<Versions.Draft> held = Versions.held(tx, run.runId());
    Review review = review();
    Optional<String> obstacle = new Publishing(tx, run, definition).obstacle();
    if (obstacle.isPresent()) {
      return obstacle;
    }
    boolean readAgain = definition.isIncremental() && Increments.wasReadAgain(tx, definition, run);
    Optional<String> objection =
        objection(tx, run, held)
            .or(() -> readAgain ? Optional.empty() : AppendGuard.objection(tx, definition, run));
    if (objection.isPresent()) {
      throw PipelineException.invalid("Cannot approve run " + run.runId() + ". " + objection.get());
    }
    ApprovalRows.decide(tx, approval, Approval.State.APPROVED, reason);

    run.rule(
        tx,
        review.version(),
        review.rulings().stream()
            .map(
                ruling ->
                    ruling.outcome() == PolicyDecision.Outcome.NEEDS_APPROVAL
                        ? ruling.approvedBy(approval.id())
                        : ruling)
            .toList(),
        Optional.empty());
    Transitions transitions = new Transitions(tx, run);
    transitions.waive(
        "version %s, despite %s%s: %s"
            .formatted(
                approval.version().orElseThrow(),
                String.join(", ", approval.waivedChecks()),
                verified ? "" : " (its seal was not verified again here)",
                reason));
    Placement placement = new Placement(tx, run, definition);
    if (!verified && run.plan().layouts().stream().noneMatch(Layout::isInPlace)) {
      placement.withhold(held, Publication.PUBLISHING);
      transitions.unblock(
          Publication.PUBLISHING, "once a process that has its files has verified them");
      return Optional.empty();
    }
    if (readAgain) {
      placement.withhold(held, Publication.SUPERSEDED);
    } else {
      placement.take(held);
    }
    transitions.unblock(placement.conclude(), placement.detail());
    return Optional.empty();
  }

  /** What a process needs to tell whether a run's waiting output is still fit to be shown. */
  public static Upkeep.Held held(Tx tx, RunRow run, PipelineSpec definition) {
    boolean blocked = run.publication() == Publication.BLOCKED;
    boolean increment = definition.isIncremental();
    return new Upkeep.Held(
        definition,
        Versions.held(tx, run.runId()).stream()
            .map(Versions.Draft::version)
            .flatMap(version -> Versions.sealed(tx, version.slot(), version.version()).stream())
            .toList(),
        run.standing()
            .approvalId()
            .filter(id -> blocked || run.standing().waived())
            .flatMap(id -> ApprovalRows.find(tx, id))
            .map(StoredApproval::waivedChecks)
            .orElse(List.of()),
        blocked && increment && Increments.wasReadAgain(tx, definition, run),
        Increments.outOfOrder(
            tx, definition, run, increment && Increments.movesCursor(tx, run.runId())));
  }

  private Review review() {
    Review review = new Review(tx, records).run(run, definition);
    List<Ruling> unlisted = review.with(PolicyDecision.Outcome.NEEDS_APPROVAL);
    String finding = "It was blocked by " + String.join(", ", approval.waivedChecks());
    review.add(
        review.rules().applies(Rule.GATE, definition) && !review.rules().gateWaivable()
            ? review
                .rules()
                .refuse(
                    Rule.GATE,
                    finding
                        + ", and this gate cannot be waived. Fix the data, and launch it again.")
            : review.rules().ask(Rule.GATE, finding + ".", approval.id()));
    review.throwIfRefused("approve run " + run.runId());
    if (!unlisted.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot approve run %s: since it was blocked, policy has come to ask more than this approval covers. Launch it again.%s"
              .formatted(run.runId(), Ruling.lines(unlisted)));
    }
    return review;
  }

  /** Why what a run has held back can no longer be published. */
  static Optional<String> objection(Tx tx, RunRow run, List<Versions.Draft> held) {
    return run.plan().layouts().stream()
        .filter(
            layout ->
                held.stream()
                    .anyMatch(draft -> draft.version().slot().asset().equals(layout.asset())))
        .flatMap(layout -> Ownership.objection(tx, run.pipelineId(), layout, true).stream())
        .findFirst()
        .or(
            () ->
                Pins.invalidation(tx, run.runId())
                    .map(fault -> fault.message() + " Reject the run, and launch it again."));
  }
}
