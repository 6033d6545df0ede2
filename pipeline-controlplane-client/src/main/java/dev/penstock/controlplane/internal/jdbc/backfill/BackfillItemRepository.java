package dev.penstock.controlplane.internal.jdbc.backfill;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.PagedQuery;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.store.Backfill.Standing;
import dev.penstock.runtime.store.RunRecord;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.mapper.Nested;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;

/**
 * Reads and writes the items of backfills. An item is one interval, with its run once it has one.
 */
final class BackfillItemRepository {
  /** The items of the backfill {@code :id}, each with its standing. Queries use it like a view. */
  private static final String ITEMS =
      """
      (SELECT i.interval_start, i.run_id, CASE
          WHEN i.skipped THEN 'SKIPPED'
          WHEN i.run_id IS NULL OR r.status = 'READY' THEN 'PENDING'
          WHEN r.publication IN ('BLOCKED', 'REJECTED') THEN 'BLOCKED'
          WHEN r.publication = 'PUBLISHING' THEN 'RUNNING'
          WHEN r.publication = 'VOID' THEN 'FAILED'
          WHEN r.publication = 'SUPERSEDED' THEN 'SUPERSEDED'
          WHEN r.status = 'SUCCEEDED' THEN 'PUBLISHED'
          ELSE r.status END AS standing
        FROM pipeline_backfill_item i LEFT JOIN pipeline_run r ON r.run_id = i.run_id
        WHERE i.backfill_id = :id) item
      """;

  /** An item that has no run yet. */
  public record PendingItem(@Nested("interval") Interval interval, boolean retried) {}

  /** A run that still needs a worker. It is held if a worker has claimed it or been offered it. */
  public record OutstandingRun(String runId, boolean started, boolean unfinished, boolean held) {}

  private BackfillItemRepository() {}

  /**
   * Adds the items of a new backfill.
   *
   * @param done the intervals to skip, each with its run unless that has been pruned
   */
  static void insert(
      StoreTx tx, String id, List<Interval> intervals, Map<Interval, Optional<String>> done) {
    PreparedBatch items =
        tx.prepareBatch(
            "INSERT INTO pipeline_backfill_item (backfill_id, interval_start, interval_end, run_id, skipped) VALUES (:id, :start, :end, :runId, :skipped)");
    for (Interval interval : intervals) {
      items
          .bind("id", id)
          .bind("start", interval.start())
          .bind("end", interval.end())
          .bind("runId", done.getOrDefault(interval, Optional.empty()).orElse(null))
          .bind("skipped", done.containsKey(interval))
          .add();
    }
    items.execute();
  }

  /** Returns the standing of each item, by the start of its interval. */
  static Map<Instant, Standing> standings(StoreTx tx, String id) {
    return tx.query("SELECT interval_start, standing FROM " + ITEMS)
        .bind("id", id)
        .map((row, context) -> Map.entry(EpochMicros.toInstant(row.getLong(1)), standing(row)))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  static Map<Standing, Integer> counts(StoreTx tx, String id) {
    return tx.query("SELECT standing, count(*) AS n FROM " + ITEMS + " GROUP BY standing")
        .bind("id", id)
        .map((row, context) -> Map.entry(standing(row), row.getInt("n")))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  static ResultPage<RunRecord> runs(
      StoreTx tx, String id, Set<Standing> standings, Optional<String> cursor, int limit) {
    Query query =
        tx.query(
                """
                SELECT r.* FROM <items> JOIN pipeline_run r ON r.run_id = item.run_id
                WHERE :standings LIKE '%,' || item.standing || ',%' AND item.interval_start > :cursor
                ORDER BY item.interval_start LIMIT :limit
                """)
            .define("items", ITEMS)
            .bind("id", id)
            .bind("standings", standings.stream().map(Enum::name).collect(joining(",", ",", ",")))
            .bind("cursor", PagedQuery.number(cursor, Long.MIN_VALUE));
    return PagedQuery.read(
        query, "interval_start", limit, (row, ctx) -> RunRecordReader.read(tx, row));
  }

  /** Returns the held runs first, so that the limit never hides one from the count. */
  static List<OutstandingRun> outstanding(StoreTx tx, String id) {
    return tx.query(
            """
            SELECT r.run_id, r.attempt > 0 OR r.ended_at IS NOT NULL AS started, r.ended_at IS NULL AS unfinished,
              CASE WHEN r.status = 'RUNNING' THEN r.lease_until > :lapsedBy OR r.due_at > :now ELSE r.due_at > :now END AS held
            FROM pipeline_run r
            WHERE r.due_at IS NOT NULL AND r.status <> 'WAITING'
              AND EXISTS (SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id AND i.backfill_id = :id)
            ORDER BY held DESC, started DESC, r.interval_start LIMIT 1000
            """)
        .bind("id", id)
        .bind("now", tx.now())
        .bind("lapsedBy", tx.lapsedBy())
        .map(ConstructorMapper.of(OutstandingRun.class))
        .list();
  }

  /**
   * Finds a run of the backfill that waits for a pool or the end of a pause: a retry, or else the
   * earliest.
   */
  static Optional<String> firstHeldBack(StoreTx tx, String id, String pipelineId) {
    return tx.query(
            """
            SELECT r.run_id FROM pipeline_run r
            WHERE r.pipeline_id = :pipelineId AND r.ended_at IS NULL AND r.status = 'WAITING' AND r.due_at IS NOT NULL
              AND (r.waiting_for LIKE :pool OR r.waiting_for LIKE :pause)
              AND EXISTS (SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id AND i.backfill_id = :id)
            ORDER BY r.attempt = 0, r.interval_start LIMIT 1
            """)
        .bind("id", id)
        .bind("pipelineId", pipelineId)
        .bind("pool", "[\"" + StartHolds.POOL + "%")
        .bind("pause", "[\"" + StartHolds.PAUSE + "%")
        .mapTo(String.class)
        .findOne();
  }

  static Optional<PendingItem> next(StoreTx tx, String id) {
    return tx.query(
            """
            SELECT interval_start, interval_end, retried FROM pipeline_backfill_item
            WHERE backfill_id = :id AND run_id IS NULL AND NOT skipped
            ORDER BY interval_start LIMIT 1
            """)
        .bind("id", id)
        .map(ConstructorMapper.of(PendingItem.class))
        .findOne();
  }

  static void assign(
      StoreTx tx, String id, Interval interval, Optional<String> runId, boolean skipped) {
    tx.update(
            "UPDATE pipeline_backfill_item SET run_id = :runId, skipped = :skipped WHERE backfill_id = :id AND interval_start = :start")
        .bind("runId", runId)
        .bind("skipped", skipped)
        .bind("id", id)
        .bind("start", interval.start())
        .execute();
  }

  /** Makes the failed, blocked and cancelled items pending again, and returns how many they are. */
  static int retryFailed(StoreTx tx, String id) {
    return tx.update(
            """
            UPDATE pipeline_backfill_item SET run_id = NULL, retried = TRUE
            WHERE backfill_id = :id AND interval_start IN (
              SELECT interval_start FROM <items> WHERE standing IN ('FAILED', 'BLOCKED', 'CANCELLED'))
            """)
        .define("items", ITEMS)
        .bind("id", id)
        .execute();
  }

  /** Makes an item pending again, even if it was done or skipped. */
  static void redo(StoreTx tx, String id, Interval interval) {
    tx.update(
            "UPDATE pipeline_backfill_item SET run_id = NULL, skipped = FALSE, retried = TRUE WHERE backfill_id = :id AND interval_start = :start")
        .bind("id", id)
        .bind("start", interval.start())
        .execute();
  }

  /** Finds the latest run of an item's key, whoever opened it, without locking it. */
  static Optional<RunRow> latestRun(StoreTx tx, String key) {
    return tx.query(
            "SELECT * FROM pipeline_run WHERE run_key = :key ORDER BY key_sequence DESC LIMIT 1")
        .bind("key", key)
        .map((row, context) -> RunRow.read(row))
        .findOne();
  }

  private static Standing standing(ResultSet row) throws SQLException {
    return ResultColumns.constant(row, "standing", Standing.class);
  }
}
