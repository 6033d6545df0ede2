package dev.penstock.runtime.internal.model.governance;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.cost.BackfillCost;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.PolicyDecision;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A backfill, as the store describes it.
 *
 * @param cost empty in a list of backfills, and in the answer to a cancel or a retry
 * @param waitingFor the pause or the full pool that keeps its next run from starting; empty
 *     wherever the cost is
 */
public record StoredBackfill(
    String id,
    String pipelineId,
    DefaultBackfillRequest.BackfillTerms terms,
    Status status,
    Map<Standing, Integer> counts,
    List<String> outputs,
    List<String> missingInputs,
    int policyVersion,
    List<PolicyDecision> decisions,
    Optional<String> approvalId,
    String requestedBy,
    Instant openedAt,
    Optional<BackfillCost> cost,
    Optional<String> waitingFor)
    implements Backfill {
  public StoredBackfill with(BackfillCost known, Optional<String> hold) {
    return new StoredBackfill(
        id,
        pipelineId,
        terms,
        status,
        counts,
        outputs,
        missingInputs,
        policyVersion,
        decisions,
        approvalId,
        requestedBy,
        openedAt,
        Optional.of(known),
        hold);
  }

  /** Counts the intervals that ended without publishing. */
  public static int unpublished(Backfill backfill) {
    return backfill.count(Standing.FAILED)
        + backfill.count(Standing.BLOCKED)
        + backfill.count(Standing.CANCELLED);
  }

  /** Counts the intervals whose run has yet to start. */
  public static int unstarted(Backfill backfill) {
    return backfill.count(Standing.PENDING) + backfill.count(Standing.WAITING);
  }

  /** Whether it has intervals left, but opens no run for them until somebody acts. */
  public boolean isHeld() {
    return status == Status.OPEN
        && (cost.filter(BackfillCost::atBudget).isPresent()
            || StartHolds.isPause(waitingFor.stream().toList()));
  }

  @Override
  public LocalDate from() {
    return terms.from();
  }

  @Override
  public LocalDate to() {
    return terms.to();
  }

  @Override
  public int total() {
    return counts.values().stream().mapToInt(count -> count).sum();
  }

  @Override
  public int count(Standing standing) {
    return counts.getOrDefault(standing, 0);
  }

  /** How many intervals have ended. */
  public int ended() {
    return total() - count(Standing.PENDING) - count(Standing.WAITING) - count(Standing.RUNNING);
  }

  public static PipelineException unknown(String id) {
    return PipelineException.invalid(
        "Cannot find the backfill %s in this store. 'pipeline backfills list' shows those that it has."
            .formatted(SafeText.quote(id)));
  }
}
