package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jdbi.v3.core.statement.Query;

/**
 * Finds the runs of a pipeline that have not published: those that ended in another way, and those
 * that have yet to end. Each query uses a partial index that holds no published run. Appending
 * empty text to a pipeline's name keeps SQLite from choosing the index of all its runs instead.
 */
final class UnpublishedRuns {
  /** A run may write partitions before its interval, so the range has no upper end but a limit. */
  private static final String ENDING_AFTER =
      """
      SELECT * FROM (
        SELECT * FROM pipeline_run WHERE pipeline_id = :id AND interval_end > :after
          AND (status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED'))
        ORDER BY interval_end LIMIT :limit) ended
      UNION ALL
      SELECT * FROM pipeline_run WHERE ended_at IS NULL AND pipeline_id || '' = :id
      """;

  private static final String OUTERMOST =
      """
      SELECT * FROM (
        SELECT * FROM pipeline_run WHERE pipeline_id = :id AND interval_end IS NOT NULL
          AND (status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED'))
        ORDER BY interval_end LIMIT 1) earliest
      UNION ALL
      SELECT * FROM (
        SELECT * FROM pipeline_run WHERE pipeline_id = :id AND interval_end IS NOT NULL
          AND (status IN ('FAILED', 'CANCELLED') OR publication NOT IN ('NONE', 'PUBLISHED'))
        ORDER BY interval_end DESC LIMIT 1) latest
      UNION ALL
      SELECT * FROM pipeline_run WHERE ended_at IS NULL AND pipeline_id || '' = :id
      """;

  /** This is more than a year of hours. */
  private static final int MAX_RUNS = 10_000;

  /** A run, with the id of its row, which is higher for a later run. */
  record OpenedRun(long id, long openedAt, RunRow run) {}

  private UnpublishedRuns() {}

  /** The latest such run of each slot, among those whose interval ends after that time. */
  static NavigableMap<AssetSlot, OpenedRun> bySlot(StoreTx tx, String pipelineId, Instant after) {
    return bySlot(
        tx.query(ENDING_AFTER).bind("id", pipelineId).bind("after", after).bind("limit", MAX_RUNS));
  }

  /** Some slots of such runs, which include the earliest and the latest. */
  static Set<AssetSlot> outermostSlots(StoreTx tx, String pipelineId) {
    return bySlot(tx.query(OUTERMOST).bind("id", pipelineId)).keySet();
  }

  private static NavigableMap<AssetSlot, OpenedRun> bySlot(Query query) {
    NavigableMap<AssetSlot, OpenedRun> latest = new TreeMap<>();
    for (OpenedRun opened :
        query
            .map(
                (row, context) ->
                    new OpenedRun(row.getLong("id"), row.getLong("opened_at"), RunRow.read(row)))
            .list()) {
      for (AssetSlot slot : opened.run().plan().slots()) {
        latest.merge(slot, opened, (one, other) -> one.id() > other.id() ? one : other);
      }
    }
    return latest;
  }
}
