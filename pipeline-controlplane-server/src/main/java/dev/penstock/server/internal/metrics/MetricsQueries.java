package dev.penstock.server.internal.metrics;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.alert.AlertRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.pool.JdbcPools;
import dev.penstock.controlplane.internal.jdbc.stream.StreamStatuses;
import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.PoolStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.reflect.ColumnName;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.Query;

/**
 * Reads the figures of one scrape in one transaction, within the caller's scope. Each query uses a
 * partial index over failed or unfinished work, or reads one index entry for each pipeline or
 * asset, so its cost does not grow with history. Thread-safe.
 */
public final class MetricsQueries {
  /** A list with more than this has been cut short. */
  public static final int MAX_ROWS = 20_000;

  private static final int MAX_BACKLOG = 100_000;

  /** Steps from one pipeline to the next in the index, where DISTINCT would read every run. */
  private static final String SUCCESSES =
      """
      WITH RECURSIVE known (id) AS (
        SELECT min(pipeline_id) FROM pipeline_run
        UNION ALL
        SELECT (SELECT min(pipeline_id) FROM pipeline_run WHERE pipeline_id > known.id)
        FROM known WHERE known.id IS NOT NULL)
      SELECT p.id AS subject, '' AS kind, 0 AS n, (
        SELECT max(ended_at) FROM pipeline_run WHERE pipeline_id = p.id
          AND status = 'SUCCEEDED' AND publication IN ('NONE', 'PUBLISHED', 'SUPERSEDED')) AS since
      FROM (SELECT id FROM known WHERE id IS NOT NULL UNION SELECT pipeline_id FROM pipeline_deployed) p
      WHERE {scope p.id} ORDER BY p.id LIMIT :limit
      """;

  private static final String UNRESOLVED =
      """
      SELECT pipeline_id AS subject, '' AS kind, count(*) AS n, max(ended_at) AS since FROM pipeline_run
      WHERE NOT followed AND (status = 'FAILED' OR publication IN ('VOID', 'BLOCKED'))
        AND (publication = 'BLOCKED') = :blocked AND {scope pipeline_id}
      GROUP BY pipeline_id ORDER BY pipeline_id LIMIT :limit
      """;
  private static final String UNFINISHED =
      """
      SELECT pipeline_id AS subject, status AS kind, count(*) AS n, min(opened_at) AS since FROM pipeline_run
      WHERE ended_at IS NULL AND {scope pipeline_id}
      GROUP BY pipeline_id, status ORDER BY pipeline_id, status LIMIT :limit
      """;
  private static final String EXPIRED =
      """
      SELECT pipeline_id AS subject, '' AS kind, count(*) AS n, min(lease_until) AS since FROM pipeline_run
      WHERE ended_at IS NULL AND status = 'RUNNING' AND lease_until <= :now AND {scope pipeline_id}
      GROUP BY pipeline_id ORDER BY pipeline_id LIMIT :limit
      """;

  /** A backfill's runs are left out, since they wait for their turn or for it to be resumed. */
  private static final String DUE =
      """
      SELECT pipeline_id AS subject, '' AS kind, count(*) AS n, min(due_at) AS since FROM pipeline_run
      WHERE ended_at IS NULL AND status = 'READY' AND due_at <= :now AND backfill_id IS NULL
        AND {scope pipeline_id}
      GROUP BY pipeline_id ORDER BY pipeline_id LIMIT :limit
      """;

  private static final String PUBLISHING =
      """
      SELECT pipeline_id AS subject, '' AS kind, count(*) AS n, min(ended_at) AS since FROM pipeline_run
      WHERE publication = 'PUBLISHING' AND {scope pipeline_id}
      GROUP BY pipeline_id ORDER BY pipeline_id LIMIT :limit
      """;
  private static final String APPROVALS =
      """
      SELECT pipeline_id AS subject, kind, count(*) AS n, min(requested_at) AS since FROM pipeline_approval a
      WHERE state = 'PENDING' AND {scope pipeline_id}
        AND NOT EXISTS (SELECT 1 FROM pipeline_run r WHERE r.run_id = a.subject AND r.followed
          AND (r.state_at_claim IS NULL OR r.state <> r.state_at_claim
            OR r.interval_start IS NOT NULL OR r.caller_key IS NOT NULL OR r.parameters <> '{}'))
      GROUP BY pipeline_id, kind ORDER BY pipeline_id, kind LIMIT :limit
      """;
  private static final String EFFECTS =
      """
      SELECT pipeline_id AS subject, '' AS kind, count(*) AS n, min(started_at) AS since FROM (
        SELECT e.started_at, (
          SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = e.run_id AND (e.state = 'UNKNOWN'
            OR (e.held_until <= :now
              AND NOT (r.status = 'RUNNING' AND r.attempt = e.attempt AND r.lease_until > :now)))) AS pipeline_id
        FROM pipeline_effect e WHERE e.state IN ('RUNNING', 'UNKNOWN')) open_effects
      WHERE pipeline_id IS NOT NULL AND {scope pipeline_id}
      GROUP BY pipeline_id ORDER BY pipeline_id LIMIT :limit
      """;
  private static final String NEXT_FIRING =
      "SELECT coalesce(min(next_fire_at), :now) FROM pipeline_deployed WHERE {scope pipeline_id} AND pipeline_id NOT IN (SELECT pipeline_id FROM pipeline_pause)";
  private static final String BACKLOG =
      """
      SELECT :name AS subject, '' AS kind, n, (
        SELECT min(queued_at) FROM (
          SELECT recorded_at AS queued_at FROM pipeline_audit WHERE id = first_id
          UNION ALL SELECT first_progress) times) AS since
      FROM (SELECT count(*) AS n, min(CASE WHEN progress_at IS NULL THEN event_id END) AS first_id,
              min(progress_at) AS first_progress FROM (
              SELECT event_id, run_id, progress_at FROM pipeline_outbox WHERE subscriber = :name
              ORDER BY event_id LIMIT :most) o
            WHERE {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = o.run_id)}) queue
      """;

  /**
   * A count for one pipeline or subscriber.
   *
   * @param of a pipeline, a subscriber or a channel
   * @param kind a status or an approval's kind, where they are counted apart
   * @param time the latest success, failure or block; otherwise since when the oldest has waited
   */
  public record GroupCount(
      @ColumnName("subject") String of,
      String kind,
      @ColumnName("n") long count,
      @ColumnName("since") Optional<Instant> time) {}

  /**
   * The figures of one moment.
   *
   * @param pipelines all that are deployed or have runs, with the latest success
   */
  public record MetricsSnapshot(
      List<AssetFreshness> assets,
      List<GroupCount> pipelines,
      List<GroupCount> failed,
      List<GroupCount> blocked,
      List<GroupCount> unfinished,
      List<GroupCount> expired,
      List<GroupCount> due,
      List<GroupCount> publishing,
      List<GroupCount> approvals,
      List<GroupCount> unknownEffects,
      List<GroupCount> backlogs,
      List<GroupCount> alerts,
      List<PipelinePause> pauses,
      List<PoolStore.PoolStatus> pools,
      List<StreamStatus> streams,
      Duration schedulerLag) {}

  private final FreshnessDeadlines expectations = new FreshnessDeadlines();

  public MetricsSnapshot read(JdbcStore store) {
    return store
        .database()
        .read(
            tx ->
                new MetricsSnapshot(
                    expectations.read(tx),
                    counts(tx.query(SUCCESSES)),
                    counts(tx.query(UNRESOLVED).bind("blocked", false)),
                    counts(tx.query(UNRESOLVED).bind("blocked", true)),
                    counts(tx.query(UNFINISHED)),
                    counts(tx.query(EXPIRED).bind("now", tx.now())),
                    counts(tx.query(DUE).bind("now", tx.now())),
                    counts(tx.query(PUBLISHING)),
                    counts(tx.query(APPROVALS)),
                    counts(tx.query(EFFECTS).bind("now", tx.now())),
                    backlogs(tx),
                    alerts(tx),
                    PauseRepository.list(tx),
                    JdbcPools.list(tx),
                    StreamStatuses.all(tx),
                    schedulerLag(tx)));
  }

  private static List<GroupCount> backlogs(StoreTx tx) {
    return tx.query("SELECT subscriber FROM pipeline_subscriber ORDER BY subscriber LIMIT :limit")
        .bind("limit", MAX_ROWS + 1)
        .mapTo(String.class)
        .map(name -> counts(tx.query(BACKLOG).bind("name", name).bind("most", MAX_BACKLOG)).get(0))
        .list();
  }

  private static List<GroupCount> alerts(StoreTx tx) {
    return AlertRepository.backlogs(tx).stream()
        .map(each -> new GroupCount(each.channel(), "", each.alerts(), Optional.of(each.since())))
        .toList();
  }

  private static Duration schedulerLag(StoreTx tx) {
    long next = tx.query(NEXT_FIRING).bind("now", tx.now()).mapTo(Long.class).one();
    return Duration.of(Math.max(0, tx.now() - next), ChronoUnit.MICROS);
  }

  private static List<GroupCount> counts(Query query) {
    return query.bind("limit", MAX_ROWS + 1).map(ConstructorMapper.of(GroupCount.class)).list();
  }
}
