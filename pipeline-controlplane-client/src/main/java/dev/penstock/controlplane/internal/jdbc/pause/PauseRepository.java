package dev.penstock.controlplane.internal.jdbc.pause;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.run.StartHolds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/** Reads and writes the pauses of pipelines. */
public final class PauseRepository {
  /** The kind of lock that a launch shares, so that none is under way when a pause takes effect. */
  public static final String LOCK = "pause";

  private PauseRepository() {}

  public static Optional<PipelinePause> find(StoreTx tx, String pipelineId) {
    return tx.query("SELECT * FROM pipeline_pause WHERE pipeline_id = :id")
        .bind("id", pipelineId)
        .map(ConstructorMapper.of(PipelinePause.class))
        .findOne();
  }

  /** Returns the pauses in the caller's scope, by pipeline. */
  public static List<PipelinePause> list(StoreTx tx) {
    return tx.query("SELECT * FROM pipeline_pause WHERE {scope pipeline_id} ORDER BY pipeline_id")
        .map(ConstructorMapper.of(PipelinePause.class))
        .list();
  }

  /** Pauses a pipeline. One that is paused already takes the new reason, and keeps its time. */
  public static void save(StoreTx tx, String pipelineId, String reason) {
    tx.update(
            """
        INSERT INTO pipeline_pause (pipeline_id, reason, paused_by, paused_at) VALUES (:id, :reason, :actor, :now)
        ON CONFLICT (pipeline_id) DO UPDATE SET reason = excluded.reason, paused_by = excluded.paused_by
        """)
        .bind("id", pipelineId)
        .bind("reason", reason)
        .bind("actor", tx.actor())
        .bind("now", tx.now())
        .execute();
  }

  /** Returns whether the pipeline was paused. */
  public static boolean delete(StoreTx tx, String pipelineId) {
    return tx.update("DELETE FROM pipeline_pause WHERE pipeline_id = :id")
            .bind("id", pipelineId)
            .execute()
        == 1;
  }

  /** Returns the pipelines in the caller's scope that were ever deployed or launched. */
  public static List<String> knownPipelines(StoreTx tx) {
    return tx.query(
            "SELECT DISTINCT pipeline_id FROM pipeline_definition WHERE {scope pipeline_id}")
        .mapTo(String.class)
        .list();
  }

  /** Returns the pipeline's runs whose job or publication is under way. */
  public static List<String> activeRuns(StoreTx tx, String pipelineId) {
    return tx.query(
            "SELECT run_id FROM pipeline_run WHERE pipeline_id = :id AND (status = 'RUNNING' OR publication = 'PUBLISHING') ORDER BY run_id")
        .bind("id", pipelineId)
        .mapTo(String.class)
        .list();
  }

  /**
   * Returns the runs that say that they wait for the pause, and that no scheduler will look at
   * again.
   */
  public static List<String> heldRuns(StoreTx tx, String pipelineId) {
    return tx.query(
            "SELECT run_id, waiting_for FROM pipeline_run WHERE pipeline_id = :id AND ended_at IS NULL AND status = 'WAITING' AND due_at IS NULL")
        .bind("id", pipelineId)
        .map(
            (row, context) ->
                Map.entry(
                    row.getString("run_id"),
                    JsonCodec.readList(row.getString("waiting_for"), String.class)))
        .filter(run -> StartHolds.isPause(run.getValue()))
        .map(Map.Entry::getKey)
        .list();
  }
}
