package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Deletes runs and backfills, with every row that refers to them. */
final class DeletionRepository {
  private DeletionRepository() {}

  /**
   * Locks runs, and returns those that came into use after the plan was made. A run that another
   * transaction holds counts as in use, and waiting for it could deadlock.
   */
  static Set<String> lockAndFindUsed(StoreTx tx, List<String> ids, long lastRun) {
    Set<String> used = new HashSet<>(ids);
    tx.lockFreeRows("SELECT run_id FROM pipeline_run WHERE run_id IN (<ids>)")
        .bindList("ids", ids)
        .mapTo(String.class)
        .forEach(used::remove);
    tx.query(
            """
      SELECT run_id FROM pipeline_run r
      WHERE run_id IN (<ids>) AND (
        due_at IS NOT NULL
        OR run_id IN (SELECT run_id FROM pipeline_outbox)
        OR EXISTS (SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id)
        OR EXISTS (
          SELECT 1 FROM pipeline_run n
          WHERE n.run_key = r.run_key AND n.key_sequence > r.key_sequence AND n.id > :lastRun))
      """)
        .bindList("ids", ids)
        .bind("lastRun", lastRun)
        .mapTo(String.class)
        .forEach(used::add);
    return used;
  }

  static void deleteRuns(StoreTx tx, List<String> ids) {
    deleteWithApprovals(
        tx,
        ids,
        """
          DELETE FROM pipeline_audit
          WHERE subject IN (<ids>)
            AND (action LIKE 'run.%' OR action LIKE 'effect.%' OR action LIKE 'wait.%' OR action LIKE 'launch.%')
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
  }

  static void deleteBackfill(StoreTx tx, String id) {
    deleteWithApprovals(
        tx,
        List.of(id),
        "DELETE FROM pipeline_backfill_item WHERE backfill_id IN (<ids>)",
        "DELETE FROM pipeline_backfill WHERE backfill_id IN (<ids>)");
  }

  private static void deleteWithApprovals(StoreTx tx, List<String> ids, String... statements) {
    Consumer<String> delete = sql -> tx.update(sql).bindList("ids", ids).execute();
    delete.accept(
        "DELETE FROM pipeline_grant WHERE approval_id IN (SELECT approval_id FROM pipeline_approval WHERE subject IN (<ids>))");
    delete.accept("DELETE FROM pipeline_approval WHERE subject IN (<ids>)");
    List.of(statements).forEach(delete);
  }
}
