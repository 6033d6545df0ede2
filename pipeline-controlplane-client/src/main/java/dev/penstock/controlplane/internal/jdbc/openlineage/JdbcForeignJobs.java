package dev.penstock.controlplane.internal.jdbc.openlineage;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Takes other producers' jobs into the graph. */
public final class JdbcForeignJobs {
  /** A time far ahead would make every later event of its job look late. */
  private static final Duration MAX_AHEAD = Duration.ofDays(1);

  /** How long a run inside one of our attempts may go on starting others. */
  private static final Duration INNER_RUNS_KEPT = Duration.ofDays(7);

  private static final int PRUNED_AT_ONCE = 100;

  private static final String IS_OURS =
      """
      SELECT EXISTS (SELECT 1 FROM pipeline_attempt WHERE lineage_id = :id)
        OR EXISTS (SELECT 1 FROM pipeline_inner_run WHERE lineage_id = :id)
      """;
  private static final String NOTE_INNER =
      "INSERT INTO pipeline_inner_run (lineage_id, heard_at) VALUES (:id, :now) ON CONFLICT DO NOTHING";
  private static final String FORGET_INNER =
      "SELECT lineage_id FROM pipeline_inner_run WHERE heard_at < :cutoff ORDER BY heard_at LIMIT 100";
  private static final String SILENT =
      "SELECT job_id FROM pipeline_foreign_job WHERE heard_at < :cutoff ORDER BY heard_at LIMIT :limit";

  private final StoreDatabase database;

  public JdbcForeignJobs(JdbcStore store) {
    database = store.database();
  }

  /**
   * Whether the event's run is part of one of our attempts, whose edges the graph has already. If
   * so it is remembered, since its own children may name no other ancestor.
   */
  public boolean noteIfInner(ForeignEvent event) {
    if (event.runId().isEmpty()) {
      return false;
    }
    String runId = event.runId().get();
    if (database.read(tx -> isOurs(tx, runId))) {
      return true;
    }
    boolean inner = database.read(tx -> event.ancestors().stream().anyMatch(id -> isOurs(tx, id)));
    if (inner) {
      database.write(tx -> noteInner(tx, runId));
    }
    return inner;
  }

  /** Returns whether the graph has changed. Safe to repeat. */
  public boolean record(ForeignEvent event) {
    ForeignEdges named = ForeignEdges.of(event);
    return database.write(
        tx -> {
          if (event.time().isAfter(EpochMicros.toInstant(tx.now()).plus(MAX_AHEAD))) {
            throw PipelineException.invalid(
                "Cannot take that event: 'eventTime' is more than a day ahead of the store's clock. Check the producer's.");
          }
          return new ForeignJobUpdate(tx, event).take(named);
        });
  }

  /** Drops the jobs that have sent nothing since the cut-off. */
  public static void prune(StoreDatabase database, Instant cutoff) {
    for (int dropped = PRUNED_AT_ONCE; dropped == PRUNED_AT_ONCE; ) {
      long start = System.nanoTime();
      dropped = database.write(tx -> pruneSome(tx, cutoff));
      database.makeWay(Duration.ofNanos(System.nanoTime() - start));
    }
  }

  private static int pruneSome(StoreTx tx, Instant cutoff) {
    List<String> ids =
        tx.lockFreeRows(SILENT)
            .bind("cutoff", EpochMicros.of(cutoff))
            .bind("limit", PRUNED_AT_ONCE)
            .mapTo(String.class)
            .list();
    if (!ids.isEmpty()) {
      tx.update("DELETE FROM pipeline_foreign_edge WHERE job_id IN (<ids>)").bindList("ids", ids).execute();
      tx.update("DELETE FROM pipeline_foreign_job WHERE job_id IN (<ids>)").bindList("ids", ids).execute();
      AuditTrail.change(
          tx,
          "store.pruned",
          "store",
          SafeText.count(ids.size(), "job") + " of other producers, not heard of since " + cutoff);
    }
    return ids.size();
  }

  private static boolean isOurs(StoreTx tx, String lineageId) {
    return tx.query(IS_OURS).bind("id", lineageId).mapTo(Boolean.class).one();
  }

  private static int noteInner(StoreTx tx, String runId) {
    List<String> old =
        tx.lockFreeRows(FORGET_INNER)
            .bind("cutoff", tx.now() - EpochMicros.of(INNER_RUNS_KEPT))
            .mapTo(String.class)
            .list();
    if (!old.isEmpty()) {
      tx.update("DELETE FROM pipeline_inner_run WHERE lineage_id IN (<ids>)").bindList("ids", old).execute();
    }
    return tx.update(NOTE_INNER).bind("id", runId).bind("now", tx.now()).execute();
  }
}
