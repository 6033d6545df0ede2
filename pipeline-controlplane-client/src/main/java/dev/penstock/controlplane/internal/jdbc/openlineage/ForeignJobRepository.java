package dev.penstock.controlplane.internal.jdbc.openlineage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobUpdate.EdgeKey;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobUpdate.KnownJob;
import dev.penstock.controlplane.internal.jdbc.openlineage.ForeignJobUpdate.RankedDataset;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.statement.PreparedBatch;

/** Keeps other producers' jobs and edges, and the ids of their runs inside our attempts. */
public final class ForeignJobRepository {
  private static final String PUT_JOB =
      """
      INSERT INTO pipeline_foreign_job (job_id, job, reported_by, run_ranks, lowest_rank, heard_at)
      VALUES (:id, :job, :actor, :ranks, :lowest, :now)
      ON CONFLICT (job_id) DO UPDATE SET run_ranks = :ranks, lowest_rank = :lowest, heard_at = :now,
        reported_by = CASE WHEN :changed THEN :actor ELSE pipeline_foreign_job.reported_by END
      """;
  private static final String PUT_EDGE =
      """
      INSERT INTO pipeline_foreign_edge (job_id, written, name, dataset, run_rank)
      VALUES (:id, :written, :name, :dataset, :rank)
      ON CONFLICT (job_id, written, name) DO UPDATE SET dataset = :dataset, run_rank = :rank
      """;
  private static final String DROP_EDGE =
      "DELETE FROM pipeline_foreign_edge WHERE job_id = :id AND written = :written AND name = :name";
  private static final String JOBS_AT =
      """
      SELECT e.job_id, e.name, j.job, j.reported_by FROM (
        SELECT job_id, name FROM pipeline_foreign_edge WHERE written = :written AND name = :name
        UNION ALL
        SELECT job_id, name FROM pipeline_foreign_edge
        WHERE :below AND written = :written AND name >= :first AND name < :last
        LIMIT :limit) e
      JOIN pipeline_foreign_job j USING (job_id)
      """;
  private static final String SIDE =
      """
      SELECT dataset, name FROM pipeline_foreign_edge WHERE job_id = :id AND written = :written
      ORDER BY dataset, name
      """;
  private static final String SILENT_JOBS =
      "SELECT job_id FROM pipeline_foreign_job WHERE heard_at < :cutoff ORDER BY heard_at LIMIT :limit";
  private static final String IS_OURS =
      """
      SELECT EXISTS (SELECT 1 FROM pipeline_attempt WHERE lineage_id = :id)
        OR EXISTS (SELECT 1 FROM pipeline_inner_run WHERE lineage_id = :id)
      """;
  private static final String ADD_INNER_RUN =
      "INSERT INTO pipeline_inner_run (lineage_id, heard_at) VALUES (:id, :now) ON CONFLICT DO NOTHING";
  private static final String OLD_INNER_RUNS =
      "SELECT lineage_id FROM pipeline_inner_run WHERE heard_at < :cutoff ORDER BY heard_at LIMIT 100";

  public record ReportedJob(String id, String name, String reportedBy) {}

  private ForeignJobRepository() {}

  public static boolean anyJobs(StoreTx tx) {
    return tx.query("SELECT EXISTS (SELECT 1 FROM pipeline_foreign_job)")
        .mapTo(Boolean.class)
        .one();
  }

  /**
   * The jobs that write or read a dataset, each under the name that it gave.
   *
   * @param below whether names below that folder count too
   * @param limit how many rows to read beyond the most that one job can have
   */
  public static List<Map.Entry<String, ReportedJob>> jobsAt(
      StoreTx tx, String name, boolean written, boolean below, int limit) {
    return tx.query(JOBS_AT)
        .bind("written", written)
        .bind("name", name)
        .bind("below", below)
        // In character order, a zero follows the slash.
        .bind("first", name + "/")
        .bind("last", name + "0")
        .bind("limit", ForeignJobUpdate.MAX_NAMES + limit)
        .map((row, context) -> Map.entry(row.getString("name"), job(row)))
        .list();
  }

  /** The datasets that a job writes or reads, sorted, each with all its names. */
  public static Map<String, List<String>> namesByDataset(StoreTx tx, String id, boolean written) {
    return tx.query(SIDE)
        .bind("id", id)
        .bind("written", written)
        .map((row, context) -> Map.entry(row.getString("dataset"), row.getString("name")))
        .collect(
            groupingBy(
                Map.Entry::getKey, LinkedHashMap::new, mapping(Map.Entry::getValue, toList())));
  }

  static Optional<KnownJob> lock(StoreTx tx, String id) {
    tx.lock("foreign job", List.of(id));
    return tx.lockRows("SELECT run_ranks, lowest_rank FROM pipeline_foreign_job WHERE job_id = :id")
        .bind("id", id)
        .map(
            (row, context) ->
                new KnownJob(
                    JsonCodec.readMap(row.getString("run_ranks"), Long.class),
                    row.getLong("lowest_rank"),
                    edges(tx, id)))
        .findOne();
  }

  /** The caller becomes the job's reporter only if the event has {@code changed} its datasets. */
  static void save(
      StoreTx tx, ForeignJobUpdate update, KnownJob before, KnownJob after, boolean changed) {
    tx.update(PUT_JOB)
        .bind("id", update.jobId())
        .bind("job", update.jobName())
        .bind("actor", tx.actor())
        .bind("ranks", JsonCodec.write(after.runRanks()))
        .bind("lowest", after.lowestRank())
        .bind("now", tx.now())
        .bind("changed", changed)
        .execute();
    PreparedBatch drops = tx.prepareBatch(DROP_EDGE);
    PreparedBatch puts = tx.prepareBatch(PUT_EDGE);
    before.edges().keySet().stream()
        .filter(key -> !after.edges().containsKey(key))
        .forEach(key -> bind(drops, update.jobId(), key).add());
    for (Map.Entry<EdgeKey, RankedDataset> each : after.edges().entrySet()) {
      RankedDataset edge = each.getValue();
      if (!edge.equals(before.edges().get(each.getKey()))) {
        bind(puts, update.jobId(), each.getKey())
            .bind("dataset", edge.dataset())
            .bind("rank", edge.rank())
            .add();
      }
    }
    drops.execute();
    puts.execute();
  }

  /** Deletes some of the jobs that have sent nothing since the cut-off, and returns how many. */
  static int deleteSilent(StoreTx tx, Instant cutoff, int limit) {
    List<String> ids =
        tx.lockFreeRows(SILENT_JOBS)
            .bind("cutoff", cutoff)
            .bind("limit", limit)
            .mapTo(String.class)
            .list();
    delete(tx, "DELETE FROM pipeline_foreign_edge WHERE job_id IN (<ids>)", ids);
    delete(tx, "DELETE FROM pipeline_foreign_job WHERE job_id IN (<ids>)", ids);
    return ids.size();
  }

  /** Whether the OpenLineage run is one of our attempts, or is known to be inside one. */
  static boolean isOurs(StoreTx tx, String lineageId) {
    return tx.query(IS_OURS).bind("id", lineageId).mapTo(Boolean.class).one();
  }

  /** This also deletes a few inner runs that are older than {@code kept}. */
  static int addInnerRun(StoreTx tx, String lineageId, Duration kept) {
    long cutoff = tx.now() - EpochMicros.of(kept);
    List<String> old =
        tx.lockFreeRows(OLD_INNER_RUNS).bind("cutoff", cutoff).mapTo(String.class).list();
    delete(tx, "DELETE FROM pipeline_inner_run WHERE lineage_id IN (<ids>)", old);
    return tx.update(ADD_INNER_RUN).bind("id", lineageId).bind("now", tx.now()).execute();
  }

  private static Map<EdgeKey, RankedDataset> edges(StoreTx tx, String id) {
    return tx.query("SELECT * FROM pipeline_foreign_edge WHERE job_id = :id")
        .bind("id", id)
        .map(
            (row, context) ->
                Map.entry(
                    new EdgeKey(row.getBoolean("written"), row.getString("name")),
                    new RankedDataset(row.getString("dataset"), row.getLong("run_rank"))))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static ReportedJob job(ResultSet row) throws SQLException {
    return new ReportedJob(
        row.getString("job_id"), row.getString("job"), row.getString("reported_by"));
  }

  private static PreparedBatch bind(PreparedBatch batch, String id, EdgeKey key) {
    return batch.bind("id", id).bind("written", key.written()).bind("name", key.name());
  }

  private static void delete(StoreTx tx, String sql, List<String> ids) {
    if (!ids.isEmpty()) {
      tx.update(sql).bindList("ids", ids).execute();
    }
  }
}
