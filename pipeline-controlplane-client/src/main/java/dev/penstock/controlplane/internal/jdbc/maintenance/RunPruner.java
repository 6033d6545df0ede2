package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.cost.UsageRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.openlineage.JdbcForeignJobs;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Pruning;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/**
 * Carries out a {@link PrunePlan}, sparing whatever has come into use since it was made.
 *
 * @param onDeleted is given the ids of each batch of runs or backfills, once they are gone
 */
record RunPruner(StoreDatabase database, PrunePlan plan, Consumer<List<String>> onDeleted) {
  private static final int AT_ONCE = 100;

  Pruning prune() {
    long backfills = drain(plan.backfills(), 1, this::deleteBackfill);
    JdbcForeignJobs.prune(database, plan.endedBefore());
    return plan.result(drain(plan.runs(), AT_ONCE, this::deleteRuns), backfills);
  }

  /** Each step deletes all the ids that it is given, or else none and returns those to spare. */
  private long drain(
      Set<String> doomed, int atOnce, BiFunction<StoreTx, List<String>, Set<String>> step) {
    long deleted = 0;
    while (!doomed.isEmpty()) {
      List<String> ids = doomed.stream().limit(atOnce).toList();
      long start = System.nanoTime();
      Set<String> spared = database.change("prune", "store", tx -> step.apply(tx, ids));
      if (spared.isEmpty()) {
        ids.forEach(doomed::remove);
        deleted += ids.size();
        onDeleted.accept(ids);
      } else {
        plan.spare(database, spared);
      }
      database.makeWay(Duration.ofNanos(System.nanoTime() - start));
    }
    return deleted;
  }

  private Set<String> deleteBackfill(StoreTx tx, List<String> ids) {
    Optional<BackfillRow> free = BackfillRepository.lockIfFree(tx, ids.get(0));
    if (free.isEmpty() || !plan.hasLongEnded(tx, free.get())) {
      return Set.copyOf(ids);
    }
    DeletionRepository.deleteBackfill(tx, ids.get(0));
    audit(tx, "the backfill " + ids.get(0) + " of " + free.get().pipelineId());
    return Set.of();
  }

  private Set<String> deleteRuns(StoreTx tx, List<String> ids) {
    Set<String> used = DeletionRepository.lockAndFindUsed(tx, ids, plan.lastRun());
    if (used.isEmpty()) {
      PrunedRun.remember(tx, ids);
      UsageRepository.keepForPruned(tx, ids);
      DeletionRepository.deleteRuns(tx, ids);
      audit(tx, SafeText.count(ids.size(), "run"));
    }
    return used;
  }

  /** This entry also keeps the highest audit id in use, on which the order of later runs rests. */
  private void audit(StoreTx tx, String what) {
    String detail = what + " that ended before " + plan.endedBefore();
    AuditTrail.change(tx, "store.pruned", "store", detail);
  }
}
