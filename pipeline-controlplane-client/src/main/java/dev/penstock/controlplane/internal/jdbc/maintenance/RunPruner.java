package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.openlineage.JdbcForeignJobs;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Pruning;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Carries out a {@link PrunePlan}, sparing whatever has come into use since it was made. */
final class RunPruner {
  private static final int AT_ONCE = 100;

  private static final String IN_USE =
      """
      SELECT run_id FROM pipeline_run r
      WHERE run_id IN (<ids>) AND (
        due_at IS NOT NULL
        OR run_id IN (SELECT run_id FROM pipeline_outbox)
        OR EXISTS (SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id)
        OR EXISTS (
          SELECT 1 FROM pipeline_run n
          WHERE n.run_key = r.run_key AND n.key_sequence > r.key_sequence AND n.id > :lastRun))
      """;

  private static final List<String> APPROVALS =
      List.of(
          """
          DELETE FROM pipeline_grant
          WHERE approval_id IN (SELECT approval_id FROM pipeline_approval WHERE subject IN (<ids>))
          """,
          "DELETE FROM pipeline_approval WHERE subject IN (<ids>)");

  private static final List<String> RUNS =
      List.of(
          """
          DELETE FROM pipeline_audit
          WHERE subject IN (<ids>)
            AND (action LIKE 'run.%%' OR action LIKE 'effect.%%' OR action LIKE 'wait.%%' OR action LIKE 'launch.%%')
          """,
          "DELETE FROM pipeline_effect WHERE run_id IN (<ids>)",
          "DELETE FROM pipeline_pin WHERE run_id IN (<ids>)",
          "DELETE FROM pipeline_gap WHERE run_id IN (<ids>)",
          """
          DELETE FROM pipeline_file_list
          WHERE version_id IN (SELECT id FROM pipeline_version WHERE run_id IN (<ids>))
          """,
          "DELETE FROM pipeline_version WHERE run_id IN (<ids>)",
          "DELETE FROM pipeline_attempt WHERE run_id IN (<ids>)",
          "DELETE FROM pipeline_run WHERE run_id IN (<ids>)");

  private static final List<String> BACKFILLS =
      List.of(
          "DELETE FROM pipeline_backfill_item WHERE backfill_id IN (<ids>)",
          "DELETE FROM pipeline_backfill WHERE backfill_id IN (<ids>)");

  private final StoreDatabase database;
  private final PrunePlan plan;

  RunPruner(StoreDatabase database, PrunePlan plan) {
    this.database = database;
    this.plan = plan;
  }

  Pruning prune() {
    long backfills = drain(plan.backfills(), 1, this::deleteBackfill);
    JdbcForeignJobs.prune(database, plan.endedBefore());
    return plan.result(drain(plan.runs(), AT_ONCE, this::deleteRuns), backfills);
  }

  /** A step deletes all that it is given, or else nothing, and then returns what must be spared. */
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
      } else {
        plan.spare(database, spared);
      }
      database.makeWay(Duration.ofNanos(System.nanoTime() - start));
    }
    return deleted;
  }

  private Set<String> deleteBackfill(StoreTx tx, List<String> ids) {
    List<BackfillRow> free =
        BackfillRow.list(
            tx.lockFreeRows("SELECT * FROM pipeline_backfill WHERE backfill_id = :id")
                .bind("id", ids.get(0)));
    if (free.isEmpty() || !plan.hasLongEnded(tx, free.get(0))) {
      return Set.copyOf(ids);
    }
    delete(tx, BACKFILLS, ids, "the backfill " + ids.get(0) + " of " + free.get(0).pipelineId());
    return Set.of();
  }

  // Waiting for a row could deadlock, and whoever holds one has a use for it.
  private Set<String> deleteRuns(StoreTx tx, List<String> ids) {
    Set<String> spared = new HashSet<>(ids);
    tx.lockFreeRows("SELECT run_id FROM pipeline_run WHERE run_id IN (<ids>)").bindList("ids", ids)
        .mapTo(String.class)
        .forEach(spared::remove);
    tx.query(IN_USE).bindList("ids", ids)
        .bind("lastRun", plan.lastRun())
        .mapTo(String.class)
        .forEach(spared::add);
    if (spared.isEmpty()) {
      PrunedRun.remember(tx, ids);
      delete(tx, RUNS, ids, SafeText.count(ids.size(), "run"));
    }
    return spared;
  }

  private void delete(StoreTx tx, List<String> statements, List<String> ids, String what) {
    for (String sql : Stream.concat(APPROVALS.stream(), statements.stream()).toList()) {
      tx.update(sql).bindList("ids", ids).execute();
    }
    // It also keeps the highest audit id in use, on which the order of later runs rests.
    AuditTrail.change(tx, "store.pruned", "store", what + " that ended before " + plan.endedBefore());
  }
}
