package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;

/** Finds the runs and backfills that have work for a worker. */
public final class DispatchRepository {
  /** A run or a backfill, with the id of its row. The subject is the run's or backfill's own id. */
  public record DispatchCandidate(long id, String subject, String pipelineId) {}

  /** A run that is due once its wait is over. */
  public record WaitingRun(String runId, String pipelineId, List<String> waitingFor) {
    /**
     * Whether it waits for a pause or a pool, which would hold its pipeline's later runs back too.
     */
    public boolean isHeld() {
      return StartHolds.isPause(waitingFor) || StartHolds.isPool(waitingFor);
    }
  }

  private DispatchRepository() {}

  /** Returns the next page of due runs outside any backfill. */
  public static List<DispatchCandidate> dueRuns(StoreTx tx, long afterId) {
    String sql =
        """
        SELECT id, run_id AS subject, pipeline_id FROM pipeline_run
        WHERE due_at IS NOT NULL AND status <> 'WAITING' AND due_at <= :now AND backfill_id IS NULL
          AND (status <> 'RUNNING' OR lease_until <= :now) AND id > :after AND {scope pipeline_id}
        ORDER BY id LIMIT 100
        """;
    return candidates(tx.query(sql).bind("now", tx.now()).bind("after", afterId));
  }

  /**
   * Returns the waiting runs of a backfill or, for an empty id, those outside any backfill. The
   * oldest come first. The sum in the order keeps the database from reading all runs by their ids.
   */
  public static List<WaitingRun> waitingRuns(StoreTx tx, String backfillId) {
    String sql =
        """
        SELECT run_id, pipeline_id, waiting_for FROM pipeline_run r
        WHERE ended_at IS NULL AND status = 'WAITING' AND due_at IS NOT NULL AND {scope pipeline_id}
          AND CASE WHEN :backfillId = '' THEN backfill_id IS NULL ELSE EXISTS (
            SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id AND i.backfill_id = :backfillId) END
        ORDER BY r.id + 0
        """;
    return tx.query(sql)
        .bind("backfillId", backfillId)
        .map(
            (row, context) ->
                new WaitingRun(
                    row.getString("run_id"),
                    row.getString("pipeline_id"),
                    JsonCodec.readList(row.getString("waiting_for"), String.class)))
        .list();
  }

  /** Returns the open backfills that have work left and whose definition has been deployed. */
  public static List<DispatchCandidate> deployedBackfills(StoreTx tx) {
    String sql =
        """
        SELECT id, backfill_id AS subject, pipeline_id FROM pipeline_backfill b
        WHERE state = 'OPEN' AND {scope pipeline_id}
          AND EXISTS (SELECT 1 FROM pipeline_deployment d WHERE d.pipeline_id = b.pipeline_id
            AND d.definition_digest = b.definition_digest AND d.folder = b.folder)
          AND (EXISTS (SELECT 1 FROM pipeline_backfill_item i WHERE i.backfill_id = b.backfill_id AND i.run_id IS NULL AND NOT i.skipped)
            OR EXISTS (SELECT 1 FROM pipeline_run r WHERE r.backfill_id = b.backfill_id AND r.due_at IS NOT NULL))
        ORDER BY id
        """;
    return candidates(tx.query(sql));
  }

  /** Stops offering a run that has ended. */
  public static void settle(StoreTx tx, String runId) {
    tx.update(
            "UPDATE pipeline_run SET due_at = NULL WHERE run_id = :runId AND ended_at IS NOT NULL")
        .bind("runId", runId)
        .execute();
  }

  /** Ends a worker's hold on a run, so that the run is offered again at once. */
  public static void release(StoreTx tx, String runId) {
    tx.update("UPDATE pipeline_run SET due_at = :now WHERE run_id = :runId AND due_at IS NOT NULL")
        .bind("now", tx.now())
        .bind("runId", runId)
        .execute();
  }

  /** Whether another run of the same pipeline is running, or is held for a worker. */
  static boolean hasOtherUnderWay(StoreTx tx, RunRow run) {
    return tx.query(
            """
            SELECT count(*) > 0 FROM pipeline_run
            WHERE pipeline_id = :pipelineId AND run_id <> :runId AND ended_at IS NULL
              AND (lease_until > :lapsedBy OR (status = 'READY' AND due_at > :now))
            """)
        .bindMethods(run)
        .bind("now", tx.now())
        .bind("lapsedBy", tx.lapsedBy())
        .mapTo(Boolean.class)
        .one();
  }

  static Optional<LoadedDefinition> backfillDefinition(StoreTx tx, String backfillId) {
    return tx.query(
            "SELECT definition_digest, folder FROM pipeline_backfill WHERE backfill_id = :id")
        .bind("id", backfillId)
        .map(
            (row, context) ->
                new LoadedDefinition(
                    DefinitionRepository.get(tx, row.getString("definition_digest")),
                    Path.of(row.getString("folder"))))
        .findOne();
  }

  /** Returns the published runs whose delivery an invalidation of the asset may have held up. */
  static List<RunRow> undeliveredRuns(StoreTx tx, String asset) {
    return tx.query(
            """
            SELECT * FROM pipeline_run r
            WHERE publication = 'PUBLISHED' AND dispatched AND due_at IS NULL AND backfill_id IS NULL
              AND run_id IN (
                SELECT run_id FROM pipeline_version WHERE asset = :asset
                UNION SELECT run_id FROM pipeline_pin WHERE suspect)
              AND NOT EXISTS (
                SELECT 1 FROM pipeline_effect e WHERE e.ledger_id = r.ledger_id AND e.name = :effect)
            """)
        .bind("asset", asset)
        .bind("effect", EffectLedger.AFTER_PUBLISH)
        .map((row, context) -> RunRow.read(row))
        .filter(run -> RunRepository.definition(tx, run).afterPublish().isPresent())
        .list();
  }

  private static List<DispatchCandidate> candidates(Query query) {
    return query.map(ConstructorMapper.of(DispatchCandidate.class)).list();
  }
}
