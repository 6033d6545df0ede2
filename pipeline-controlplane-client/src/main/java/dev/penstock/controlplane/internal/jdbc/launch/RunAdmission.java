package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.approval.ApprovalRepository;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.AppendGuard;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.policy.EarlierDefinitions;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.policy.PoolNames;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.PolicyDecision;
import dev.penstock.runtime.store.RunStatus;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a run may start for the first time: policy must allow it, its pipeline must not
 * be paused, and its inputs must be published. The caller has locked the run's row.
 */
public final class RunAdmission {
  private static final int MAX_MISSING_SHOWN = 20;

  private final StoreTx tx;
  private final RunRow run;
  private final PipelineSpec definition;
  private final RunTransitions transitions;
  private @Nullable PolicyReview review;
  private @Nullable InputPins pins;

  public RunAdmission(StoreTx tx, RunRow run) {
    this.tx = tx;
    this.run = run;
    definition = RunRepository.definition(tx, run);
    transitions = new RunTransitions(tx, run);
  }

  /**
   * Leaves a run WAITING if its pipeline is paused, and returns whether it did. This applies to
   * every attempt.
   */
  public static boolean awaitResume(StoreTx tx, RunRow run) {
    Optional<PipelinePause> pause = PauseRepository.find(tx, run.pipelineId());
    pause.ifPresent(
        it ->
            new RunTransitions(tx, run)
                .await(List.of(StartHolds.pause(it.pausedBy(), it.reason()))));
    return pause.isPresent();
  }

  /** For a run that a launch is opening, and whose policy that launch has read already. */
  RunAdmission(StoreTx tx, RunRow draft, LaunchFacts facts) {
    this(tx, draft);
    EarlierDefinitions earlier =
        PolicyRepository.earlier(tx, facts.deployedDigest(), facts.assets());
    review = PolicyRepository.review(tx, facts.policy()).run(draft, definition, earlier);
  }

  /**
   * Returns the inputs to pin if the run may start, and otherwise leaves it WAITING or FAILED.
   *
   * @throws PipelineException if policy refuses it, or its inputs cannot be read as it asks
   */
  Optional<InputPins> attempt() {
    Optional<String> doubled = AppendGuard.objection(tx, definition, run);
    if (doubled.isPresent()) {
      throw PipelineException.invalid(
          "Cannot run " + definition.pipelineId() + ": " + doubled.get());
    }
    if (!isAllowed()) {
      return Optional.empty();
    }
    InputPins pins = pins();
    List<String> fatal = pins.missing(OnMissing.FAIL);
    List<String> awaited = pins.missing(OnMissing.WAIT);
    if (!fatal.isEmpty()) {
      transitions.fail(
          StoredFailure.of(
              FailureClass.BAD_DATA,
              "Inputs are not published: " + String.join(", ", shown(fatal)) + "."));
    } else if (!awaited.isEmpty()) {
      transitions.await(shown(awaited));
    }
    return fatal.isEmpty() && awaited.isEmpty() ? Optional.of(pins) : Optional.empty();
  }

  /**
   * Whether the run needs no approval and no input is missing. This writes nothing, so it also
   * works for a run that has no row yet.
   *
   * @throws PipelineException if the run is to reprocess, and could change nothing
   */
  boolean isClear() {
    if (run.standing().reason() == Reason.REPROCESSING) {
      requireSlotToTake();
    }
    return review().with(PolicyDecision.Outcome.REFUSED).isEmpty()
        && review().with(PolicyDecision.Outcome.NEEDS_APPROVAL).isEmpty()
        && pins().areSettled();
  }

  PolicyReview review() {
    if (review == null) {
      review = PolicyRepository.review(tx).run(run, definition);
    }
    return review;
  }

  InputPins pins() {
    if (pins == null) {
      pins = InputPins.choose(tx, definition, run.interval(), run.backfillId().isEmpty());
    }
    return pins;
  }

  /**
   * Like {@link #attempt}, but a refusal fails the run, since no caller is there to fix the
   * request.
   */
  public Optional<InputPins> attemptOrFail() {
    try {
      return attempt();
    } catch (PipelineException e) {
      transitions.fail(
          StoredFailure.of(FailureClass.CONFIG_OR_BUG, String.valueOf(e.getMessage())));
      return Optional.empty();
    }
  }

  public static List<String> shown(List<String> missing) {
    if (missing.size() <= MAX_MISSING_SHOWN) {
      return missing;
    }
    List<String> first = new ArrayList<>(missing.subList(0, MAX_MISSING_SHOWN - 1));
    first.add("and " + (missing.size() - first.size()) + " more");
    return first;
  }

  private boolean isAllowed() {
    PolicyReview review = review();
    PoolNames.requireKnown(review.rules(), definition, "run");
    RunRow.RunStanding before = run.standing();
    boolean refused = !review.with(PolicyDecision.Outcome.REFUSED).isEmpty();
    // A refusal goes first, so that nothing of a refused definition is kept.
    if (!refused && awaitResume(tx, run)) {
      return false;
    }
    boolean needsNone = review.with(PolicyDecision.Outcome.NEEDS_APPROVAL).isEmpty();
    Optional<String> approvalId =
        refused || (needsNone && before.approvalId().isEmpty())
            ? Optional.empty()
            : ApprovalRepository.require(
                tx,
                run.asking(Approval.Kind.RUN, definition),
                review.version(),
                review.unapproved());
    if (review.version() != before.policyVersion()
        || !review.rulings().equals(before.rulings())
        || (approvalId.isPresent() && !approvalId.equals(before.approvalId()))) {
      RunRepository.rule(tx, run, review.version(), review.rulings(), approvalId);
      if (run.status() == RunStatus.WAITING || before.dueAt().isPresent()) {
        AuditTrail.change(
            tx,
            "policy.decided",
            run.runId(),
            "under version " + review.version() + StoredPolicyDecision.lines(review.rulings()));
      }
    }
    review.throwIfRefused("run " + definition.pipelineId());
    approvalId.ifPresent(id -> transitions.await(List.of("approval " + id)));
    return approvalId.isEmpty();
  }

  private void requireSlotToTake() {
    RunRanking ranking = RunRanking.of(definition, run.interval(), tx.now(), Long.MAX_VALUE);
    List<SlotRepository.SlotRow> newer =
        run.plan().slots().stream()
            .flatMap(slot -> SlotRepository.find(tx, slot).stream())
            .filter(held -> held.fenced() && ranking.isOutrankedBy(held))
            .toList();
    if (newer.isEmpty() || newer.size() < run.plan().slots().size()) {
      return;
    }
    AssetSlot slot = newer.get(newer.size() - 1).slot();
    String way =
        VersionRepository.current(tx, slot)
            .flatMap(Materialization::runId)
            .flatMap(id -> RunRepository.find(tx, id))
            .map(
                holder ->
                    "Reprocess run %s%s, which published it"
                        .formatted(
                            holder.runId(),
                            holder
                                .interval()
                                .map(
                                    interval ->
                                        ", of "
                                            + LocalDate.ofInstant(
                                                interval.start(), definition.timeline().zone()))
                                .orElse("")))
            .orElse("It was adopted, so launch the latest interval");
    throw PipelineException.invalid(
        "Cannot reprocess %s: %s holds newer data than this interval's, so nothing would change. %s; or invalidate it first."
            .formatted(definition.pipelineId(), slot, way));
  }
}
