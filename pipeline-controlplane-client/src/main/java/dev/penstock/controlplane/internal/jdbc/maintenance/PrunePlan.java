package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.calls.PruneSummary;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRule;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.StoredApproval;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.Pruning;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The old runs and backfills that nothing needs. One read strikes off those that are needed for
 * their own sake. Short reads of rows that no longer change then strike off what those depend on.
 */
final class PrunePlan {
  /** A grant under these rules ends with its run or backfill. Any other serves later runs too. */
  private static final Set<String> SHORT_LIVED_RULES =
      Set.of(PolicyRule.BACKFILL.key(), PolicyRule.CLOSED_PERIOD.key());

  private static final int AT_ONCE = 500;

  private final Set<String> runs = new LinkedHashSet<>();
  private final Set<String> backfills = new LinkedHashSet<>();
  private final Deque<String> toFollow = new ArrayDeque<>();
  private final Instant cutoff;
  private final long lastRun;
  private long oldRuns;

  private PrunePlan(StoreTx tx, Duration olderThan) {
    cutoff = EpochMicros.toInstant(Math.max(0, tx.now() - EpochMicros.of(olderThan)));
    lastRun = PruneRepository.lastRunId(tx);
  }

  static PrunePlan make(StoreDatabase database, Duration olderThan) {
    if (olderThan.isNegative()) {
      throw PipelineException.invalid(
          "Cannot prune what is older than " + olderThan + ": give a duration of zero or more.");
    }
    PrunePlan plan = database.read(tx -> new PrunePlan(tx, olderThan).survey(tx));
    plan.spare(database, List.of());
    return plan;
  }

  /** Returns the runs newest first, so that at any moment those that remain have their inputs. */
  Set<String> runs() {
    return runs;
  }

  Set<String> backfills() {
    return backfills;
  }

  /** Returns the id of the latest row of {@code pipeline_run} that the plan has seen. */
  long lastRun() {
    return lastRun;
  }

  Instant endedBefore() {
    return cutoff;
  }

  Pruning result(long deletedRuns, long deletedBackfills) {
    return new PruneSummary(cutoff, deletedRuns, deletedBackfills, oldRuns - deletedRuns);
  }

  /** Strikes off these runs or backfills, and then whatever a kept one depends on. */
  void spare(StoreDatabase database, Collection<String> inUse) {
    inUse.forEach(this::keep);
    while (!toFollow.isEmpty() && !(runs.isEmpty() && backfills.isEmpty())) {
      List<String> ids =
          Stream.generate(toFollow::remove).limit(Math.min(AT_ONCE, toFollow.size())).toList();
      database.read(tx -> PruneRepository.dependencies(tx, ids)).forEach(this::keep);
    }
  }

  boolean hasLongEnded(StoreTx tx, BackfillRow row) {
    return row.openedAt().isBefore(cutoff)
        && (row.isStopped()
            || BackfillRepository.describe(tx, row).status() == Backfill.Status.COMPLETE)
        && !PruneRepository.hasRecentRun(tx, row.id(), cutoff);
  }

  private PrunePlan survey(StoreTx tx) {
    for (PruneCandidate run : PruneRepository.runs(tx)) {
      boolean old = run.endedAt().filter(cutoff::isAfter).isPresent();
      oldRuns += old ? 1 : 0;
      boolean goes = old && run.mayGo(DefinitionRepository.get(tx, run.definitionDigest()));
      (goes ? runs : toFollow).add(run.runId());
    }
    for (BackfillRow backfill : PruneRepository.backfills(tx)) {
      (hasLongEnded(tx, backfill) ? backfills : toFollow).add(backfill.id());
    }
    PruneRepository.findNeeded(tx, cutoff, this::keep);
    for (StoredApproval approval : PruneRepository.approvalsWithGrants(tx)) {
      if (!approval.rulings().stream().allMatch(it -> SHORT_LIVED_RULES.contains(it.rule()))) {
        keep(approval.subject());
      }
    }
    return this;
  }

  private void keep(String id) {
    if (runs.remove(id) || backfills.remove(id)) {
      toFollow.add(id);
    }
  }
}
