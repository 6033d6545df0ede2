package dev.penstock.controlplane.internal.jdbc.alert;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * Lets deferred and gathered alerts go once their wait is over. That follows from the rows of runs
 * and backfills alone, so it does not matter whether the process that queued them is still alive.
 */
public final class AlertRelease {
  /** A backfill counts as stalled when none of its runs has been alive for this long. */
  private static final Duration STALL = Duration.ofMinutes(10);

  private static final Duration LONGEST_BACKFILL = Duration.ofHours(6);
  private static final Duration LONGEST_CATCH_UP = Duration.ofMinutes(5);

  private static final String DEFERRED =
      """
      SELECT a.id, a.backfill_id, r.definition_digest, r.interval_start, r.interval_end
      FROM pipeline_alert a
      LEFT JOIN pipeline_run r ON r.run_id = a.run_id AND r.attempt = a.attempt AND r.status = 'READY'
      WHERE a.ended_at IS NULL AND a.state = 'DEFERRED' AND a.due_at <= :now AND {scope a.pipeline_id}
      LIMIT 1000
      """;

  private static final String GATHERED =
      """
      SELECT pipeline_id, backfill_id FROM (
        SELECT pipeline_id, backfill_id, min(queued_at) AS since FROM pipeline_alert
        WHERE ended_at IS NULL AND state = 'GATHERING' AND {scope pipeline_id}
        GROUP BY pipeline_id, backfill_id) g
      WHERE CASE WHEN backfill_id = ''
        THEN since <= :catchUpSince OR pipeline_id NOT IN (
          SELECT pipeline_id FROM pipeline_run
          WHERE due_at IS NOT NULL AND status <> 'WAITING'
            AND ended_at IS NULL AND attempt = 0 AND backfill_id IS NULL)
        ELSE since <= :backfillSince OR NOT (
          EXISTS (SELECT 1 FROM pipeline_backfill b WHERE b.backfill_id = g.backfill_id AND b.state = 'OPEN')
          AND (EXISTS (SELECT 1 FROM pipeline_backfill_item i
                       WHERE i.backfill_id = g.backfill_id AND i.run_id IS NULL AND NOT i.skipped)
            OR EXISTS (SELECT 1 FROM pipeline_run r WHERE r.backfill_id = g.backfill_id
                       AND (r.status IN ('READY', 'RUNNING') OR r.publication = 'PUBLISHING')))
          AND (since > :aliveSince OR EXISTS (
            SELECT 1 FROM pipeline_run r WHERE r.backfill_id = g.backfill_id
              AND coalesce(r.ended_at, r.lease_until, r.opened_at) > :aliveSince)))
        END
      """;

  /**
   * A deferred alert whose time has come. It has a definition if its run is still to be retried.
   */
  private record DeferredAlert(
      long id, Optional<String> backfillId, Optional<String> digest, Optional<Interval> interval) {}

  /** The alerts of one backfill or, where that id is empty, of one pipeline's catch-up. */
  public record AlertGroup(String pipelineId, String backfillId) {}

  private AlertRelease() {}

  /** Whether {@link #release} has work, which a read can tell without keeping writers waiting. */
  public static boolean isDue(StoreTx tx) {
    return !deferred(tx).isEmpty() || !gathered(tx).isEmpty();
  }

  public static void release(StoreTx tx) {
    AlertRepository.lock(tx);
    deferred(tx).forEach(alert -> settle(tx, alert));
    for (AlertGroup group : gathered(tx)) {
      tx.update(
              """
              UPDATE pipeline_alert SET state = 'WAITING', queued_at = :now
              WHERE ended_at IS NULL AND state = 'GATHERING' AND pipeline_id = :pipelineId AND backfill_id = :backfillId
              """)
          .bindMethods(group)
          .bind("now", tx.now())
          .execute();
    }
  }

  public static void releaseBackfill(StoreTx tx, String backfillId) {
    AlertRepository.lock(tx);
    tx.update(
            """
            UPDATE pipeline_alert SET state = 'WAITING', queued_at = :now
            WHERE ended_at IS NULL AND state = 'GATHERING' AND backfill_id = :id AND {scope pipeline_id}
            """)
        .bind("id", backfillId)
        .bind("now", tx.now())
        .execute();
  }

  private static void settle(StoreTx tx, DeferredAlert alert) {
    StatementBatch writes = tx.batch();
    if (alert.digest().isEmpty()) {
      writes.add("DELETE FROM pipeline_alert WHERE id = :id").bind("id", alert.id());
    } else {
      writes
          .add("UPDATE pipeline_alert SET state = :state, queued_at = :now WHERE id = :id")
          .bind("state", alert.backfillId().isPresent() ? "GATHERING" : "WAITING")
          .bind("now", tx.now())
          .bind("id", alert.id());
      PipelineSpec spec = DefinitionRepository.get(tx, alert.digest().get());
      TroubleRepository.open(
          writes,
          new AlertSource(spec, alert.interval(), Optional.empty(), alert.backfillId(), false));
    }
    writes.execute();
  }

  private static List<DeferredAlert> deferred(StoreTx tx) {
    return tx.query(DEFERRED)
        .bind("now", tx.now())
        .map(
            (row, context) -> {
              Optional<Instant> end = ResultColumns.time(row, "interval_end");
              return new DeferredAlert(
                  row.getLong("id"),
                  ResultColumns.text(row, "backfill_id").filter(id -> !id.isEmpty()),
                  ResultColumns.text(row, "definition_digest"),
                  ResultColumns.time(row, "interval_start")
                      .map(start -> new Interval(start, end.orElseThrow())));
            })
        .list();
  }

  private static List<AlertGroup> gathered(StoreTx tx) {
    return tx.query(GATHERED)
        .bind("catchUpSince", tx.now() - EpochMicros.of(LONGEST_CATCH_UP))
        .bind("backfillSince", tx.now() - EpochMicros.of(LONGEST_BACKFILL))
        .bind("aliveSince", tx.now() - EpochMicros.of(STALL))
        .map(ConstructorMapper.of(AlertGroup.class))
        .list();
  }
}
