package dev.penstock.controlplane.internal.jdbc.increment;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/** Reads and writes the columns of a run that only increments use. */
final class CursorRepository {
  private static final String ACTIVE =
      """
      SELECT run_id FROM pipeline_run
      WHERE pipeline_id = :pipelineId AND run_id <> :runId
        AND (status = 'RUNNING' OR publication = 'PUBLISHING')
      UNION
      SELECT v.run_id FROM pipeline_version v JOIN pipeline_asset a USING (asset)
      WHERE v.publication = 'PUBLISHING' AND a.producer = :pipelineId AND v.run_id <> :runId
      """;
  private static final String START =
      "UPDATE pipeline_run SET state_version = :generations, state_at_claim = :state WHERE run_id = :runId";
  private static final String PROGRESS =
      "SELECT state_version, state_at_claim, state FROM pipeline_run WHERE run_id = :runId";
  private static final String FIRST_CLAIM =
      "SELECT started_at FROM pipeline_attempt WHERE run_id = :runId AND attempt = 1";
  private static final String CALLER_KEY =
      """
      SELECT caller_key FROM pipeline_run
      WHERE run_key = :key AND key_sequence IN (1, :sequence) AND caller_key IS NOT NULL
      """;
  private static final String LATER_OF_KEY =
      """
      SELECT count(*) > 0 FROM pipeline_run
      WHERE run_key = :key AND key_sequence > :sequence AND publication = 'PUBLISHED'
      """;
  private static final String APPENDED_BY_KEY =
      """
      SELECT count(*) > 0 FROM pipeline_run r JOIN pipeline_version v USING (run_id)
      WHERE r.run_key = :key AND r.publication = 'PUBLISHED' AND r.state = r.state_at_claim
        AND v.asset = :asset AND v.record_count > 0
        AND v.generation <= (
          SELECT generation FROM pipeline_version
          WHERE asset = :asset AND partition_name = '' AND version = :version)
      """;

  private CursorRepository() {}

  /** The other runs that are running, or are publishing to the pipeline's assets. */
  static List<String> otherActiveRuns(StoreTx tx, String pipelineId, String runId) {
    return tx.query(ACTIVE)
        .bind("pipelineId", pipelineId)
        .bind("runId", runId)
        .mapTo(String.class)
        .list();
  }

  static void saveStart(StoreTx tx, String runId, long generations, Map<String, String> state) {
    tx.update(START)
        .bind("generations", generations)
        .bind("state", JsonCodec.write(state))
        .bind("runId", runId)
        .execute();
  }

  static void saveState(StoreTx tx, String runId, Map<String, String> state) {
    tx.update("UPDATE pipeline_run SET state = :state WHERE run_id = :runId")
        .bind("state", JsonCodec.write(state))
        .bind("runId", runId)
        .execute();
  }

  static void saveCallerKey(StoreTx tx, String runId, String digest) {
    tx.update("UPDATE pipeline_run SET caller_key = :key WHERE run_id = :runId")
        .bind("key", digest)
        .bind("runId", runId)
        .execute();
  }

  static CursorProgress progress(StoreTx tx, String runId) {
    return tx.query(PROGRESS)
        .bind("runId", runId)
        .map((row, context) -> CursorProgress.read(row))
        .one();
  }

  static long firstClaim(StoreTx tx, String runId) {
    return tx.query(FIRST_CLAIM).bind("runId", runId).mapTo(Long.class).one();
  }

  static Optional<String> callerKey(StoreTx tx, RunRow run) {
    return ofKey(tx, CALLER_KEY, run).mapTo(String.class).findFirst();
  }

  static boolean laterRunOfKeyPublished(StoreTx tx, RunRow run) {
    return ofKey(tx, LATER_OF_KEY, run).mapTo(Boolean.class).one();
  }

  /** Whether a run of the same key appended rows with no cursor, up to the given version. */
  static boolean keyHasAppended(StoreTx tx, RunRow run, String asset, String version) {
    Query query = ofKey(tx, APPENDED_BY_KEY, run).bind("asset", asset).bind("version", version);
    return query.mapTo(Boolean.class).one();
  }

  private static Query ofKey(StoreTx tx, String sql, RunRow run) {
    return tx.query(sql).bind("key", run.key()).bind("sequence", run.sequence());
  }
}
