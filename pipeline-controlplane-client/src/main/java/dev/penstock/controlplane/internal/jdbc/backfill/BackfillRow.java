package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest.BackfillTerms;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Backfill.Standing;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A row of {@code pipeline_backfill}.
 *
 * @param state never COMPLETE, since that follows from the backfill's runs
 */
public record BackfillRow(
    String id,
    String pipelineId,
    BackfillTerms terms,
    String definitionDigest,
    String folder,
    Backfill.Status state,
    int policyVersion,
    List<StoredPolicyDecision> rulings,
    Optional<String> approvalId,
    String requestedBy,
    Instant openedAt) {

  public boolean isStopped() {
    return state == Backfill.Status.CANCELLED || state == Backfill.Status.REJECTED;
  }

  /** Describes the backfill, given how many of its intervals have each standing. */
  StoredBackfill describe(Map<Standing, Integer> found, List<String> assets) {
    Map<Standing, Integer> counts = new EnumMap<>(Standing.class);
    counts.putAll(found);
    if (isStopped() && counts.containsKey(Standing.PENDING)) {
      counts.merge(Standing.CANCELLED, counts.remove(Standing.PENDING), Integer::sum);
    }
    boolean ended =
        Stream.of(Standing.PENDING, Standing.WAITING, Standing.RUNNING)
            .noneMatch(counts::containsKey);
    return new StoredBackfill(
        id,
        pipelineId,
        terms,
        state == Backfill.Status.OPEN && ended ? Backfill.Status.COMPLETE : state,
        counts,
        assets,
        List.of(),
        policyVersion,
        List.copyOf(rulings),
        approvalId,
        requestedBy,
        openedAt,
        Optional.empty(),
        Optional.empty());
  }
}
