package dev.penstock.runtime.internal.model.governance;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.PolicyDecision;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    Instant openedAt)
    implements Backfill {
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
