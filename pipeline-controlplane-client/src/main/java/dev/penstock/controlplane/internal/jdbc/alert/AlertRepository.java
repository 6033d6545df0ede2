package dev.penstock.controlplane.internal.jdbc.alert;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.alert.AlertContent;
import dev.penstock.runtime.internal.model.alert.AlertState;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;
import org.jdbi.v3.core.statement.EmptyHandling;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;

/**
 * Reads and changes queued alerts, within the caller's scope. A caller that changes one must have
 * called {@link #lock}. Each query uses a partial index, so its cost does not grow with history.
 */
public final class AlertRepository {
  /** How long a sender has to report on a message before another may take it. */
  private static final Duration HOLD = Duration.ofMinutes(1);

  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);
  private static final Duration KEPT = Duration.ofDays(30);

  /** When more alerts of one pipeline and occasion than this wait, they become one message. */
  private static final int MAX_SEPARATE = 3;

  /**
   * An alert is tried before its time if a later one of its pipeline is due, so that the news of a
   * recovery does not overtake that of the failure.
   */
  private static final String NEXT =
      """
      SELECT a.*, s.environment FROM pipeline_alert a CROSS JOIN pipeline_store s
      WHERE a.state = 'WAITING' AND a.channel = :channel AND a.id > :after AND a.held_until <= :now
        AND (:all OR a.pipeline_id IN (<pipelines>)) AND {scope a.pipeline_id} AND EXISTS (
          SELECT 1 FROM pipeline_alert b
          WHERE b.state = 'WAITING' AND b.channel = a.channel AND b.pipeline_id = a.pipeline_id
            AND b.due_at <= :dueBy AND b.id >= a.id AND b.held_until <= :now)
      ORDER BY a.id LIMIT 1
      """;

  private static final String ALIKE =
      """
      SELECT a.*, s.environment FROM pipeline_alert a CROSS JOIN pipeline_store s
      WHERE state = 'WAITING' AND channel = :channel AND pipeline_id = :pipelineId AND held_until <= :now
        AND backfill_id = :backfillId AND (backfill_id <> '' OR occasion = :occasion)
      ORDER BY id LIMIT 10000
      """;

  /** A deferred alert whose run has been tried again will never be sent, and is left out. */
  private static final String UNSENT =
      """
      SELECT a.*, s.environment FROM pipeline_alert a CROSS JOIN pipeline_store s
      WHERE a.ended_at IS NULL AND {scope a.pipeline_id} AND (a.state <> 'DEFERRED' OR EXISTS (
        SELECT 1 FROM pipeline_run r WHERE r.run_id = a.run_id AND r.attempt = a.attempt AND r.status = 'READY'))
      ORDER BY a.queued_at, a.id LIMIT :limit
      """;

  private static final String ENDED =
      """
      SELECT a.*, s.environment FROM pipeline_alert a CROSS JOIN pipeline_store s
      WHERE ended_at IS NOT NULL AND {scope pipeline_id} ORDER BY ended_at DESC, id DESC LIMIT :limit
      """;

  private static final String BACKLOGS =
      """
      SELECT channel, count(*) AS alerts, min(queued_at) AS since, max(last_error) AS last_error
      FROM pipeline_alert WHERE state = 'WAITING' AND {scope pipeline_id}
      GROUP BY channel ORDER BY channel LIMIT 1000
      """;

  /**
   * The alerts that one channel has yet to accept.
   *
   * @param lastError that of one of them; empty if no process has tried to send any
   */
  public record ChannelBacklog(
      String channel, long alerts, Instant since, Optional<String> lastError) {}

  private AlertRepository() {}

  /** Makes other senders wait. No other lock may be taken after this one. */
  public static void lock(StoreTx tx) {
    tx.lock("store", List.of("alerts"));
  }

  public static List<ChannelBacklog> backlogs(StoreTx tx) {
    return tx.query(BACKLOGS).map(ConstructorMapper.of(ChannelBacklog.class)).list();
  }

  public static List<StoredAlert> list(StoreTx tx, int limit) {
    List<StoredAlert> alerts = new ArrayList<>(read(tx.query(UNSENT).bind("limit", limit)));
    alerts.addAll(read(tx.query(ENDED).bind("limit", limit - alerts.size())));
    return alerts;
  }

  public static Set<String> dueChannels(StoreTx tx, boolean eager) {
    return tx.query(
            """
            SELECT DISTINCT channel FROM pipeline_alert
            WHERE state = 'WAITING' AND due_at <= :dueBy AND held_until <= :now AND {scope pipeline_id}
            """)
        .bind("dueBy", eager ? Long.MAX_VALUE : tx.now())
        .bind("now", tx.now())
        .mapTo(String.class)
        .collect(Collectors.toSet());
  }

  /** Holds the channel's next message for the caller, after merging those that belong together. */
  public static Optional<StoredAlert> take(
      StoreTx tx, String channel, Set<String> pipelines, long after, boolean eager) {
    Optional<StoredAlert> next;
    do {
      Query query =
          tx.query(NEXT)
              .bind("channel", channel)
              .bind("after", after)
              .bind("all", pipelines.isEmpty())
              .bindList(EmptyHandling.NULL_KEYWORD, "pipelines", List.copyOf(pipelines))
              .bind("now", tx.now())
              .bind("dueBy", eager ? Long.MAX_VALUE : tx.now());
      next = read(query).stream().findFirst();
    } while (next.isPresent() && mergeWithAlike(tx, next.get()));
    next.ifPresent(
        alert ->
            tx.update(
                    "UPDATE pipeline_alert SET held_until = :until, tries = tries + 1 WHERE id = :id")
                .bind("until", tx.now() + EpochMicros.of(HOLD))
                .bind("id", alert.position())
                .execute());
    return next;
  }

  public static void sent(StoreTx tx, String alertId) {
    tx.update(
            """
            UPDATE pipeline_alert SET state = 'SENT', ended_at = :now, last_error = NULL
            WHERE alert_id = :id AND state = 'WAITING' AND {scope pipeline_id}
            """)
        .bind("now", tx.now())
        .bind("id", alertId)
        .execute();
    prune(tx);
  }

  /** The pause starts at two seconds, and doubles with each try. */
  public static void failed(StoreTx tx, String alertId, String error) {
    int tries =
        tx.query("SELECT tries FROM pipeline_alert WHERE alert_id = :id")
            .bind("id", alertId)
            .mapTo(Integer.class)
            .findOne()
            .orElse(0);
    Duration pause = Duration.ofSeconds(1L << Math.min(tries, 20));
    tx.update(
            """
            UPDATE pipeline_alert SET held_until = 0, due_at = :dueAt, last_error = :error
            WHERE alert_id = :id AND state = 'WAITING' AND {scope pipeline_id}
            """)
        .bind("dueAt", tx.now() + Math.min(EpochMicros.of(pause), EpochMicros.of(LONGEST_PAUSE)))
        .bind("error", SafeText.line(SafeText.shorten(error, 300)))
        .bind("id", alertId)
        .execute();
  }

  /** Discards the unsent alerts that have this id or this channel. */
  public static int discard(StoreTx tx, String alertId, String channel) {
    prune(tx);
    return tx.update(
            """
            UPDATE pipeline_alert SET state = 'DISCARDED', ended_at = :now
            WHERE ended_at IS NULL AND (alert_id = :id OR channel = :channel) AND {scope pipeline_id}
            """)
        .bind("now", tx.now())
        .bind("id", alertId)
        .bind("channel", channel)
        .execute();
  }

  /** Deletes the alerts that were sent or discarded long ago, so that nobody has to prune them. */
  private static void prune(StoreTx tx) {
    tx.update("DELETE FROM pipeline_alert WHERE ended_at < :before")
        .bind("before", tx.now() - EpochMicros.of(KEPT))
        .execute();
  }

  /**
   * The summary takes the place of the newest alert, and gets a new id, since a receiver may have
   * seen the old one with less in it. Returns whether anything was merged.
   */
  private static boolean mergeWithAlike(StoreTx tx, StoredAlert alert) {
    AlertContent content = alert.content();
    List<StoredAlert> alike =
        read(
            tx.query(ALIKE)
                .bind("channel", alert.channel())
                .bind("pipelineId", content.pipelineId())
                .bind("backfillId", content.backfillId().orElse(""))
                .bind("occasion", content.latest().occasion().name())
                .bind("now", tx.now()));
    if (alike.size() <= (content.backfillId().isPresent() ? 1 : MAX_SEPARATE)) {
      return false;
    }
    AlertContent summary =
        alike.stream().map(StoredAlert::content).reduce(AlertContent::followedBy).orElseThrow();
    tx.update(
            """
            UPDATE pipeline_alert
            SET alert_id = :alertId, content = :content, queued_at = :queuedAt, tries = :tries, due_at = :now
            WHERE id = :id
            """)
        .bind("alertId", UniqueIds.next())
        .bind("content", JsonCodec.write(summary))
        .bind("queuedAt", alike.get(0).queuedAt())
        .bind("tries", alike.get(0).tries())
        .bind("now", tx.now())
        .bind("id", alike.get(alike.size() - 1).position())
        .execute();
    PreparedBatch merged = tx.prepareBatch("DELETE FROM pipeline_alert WHERE id = :id");
    alike.subList(0, alike.size() - 1).forEach(each -> merged.bind("id", each.position()).add());
    merged.execute();
    return true;
  }

  private static List<StoredAlert> read(Query query) {
    return query
        .map(
            (row, context) ->
                new StoredAlert(
                    row.getString("alert_id"),
                    row.getLong("id"),
                    row.getString("channel"),
                    ResultColumns.constant(row, "state", AlertState.class),
                    JsonCodec.read(row.getString("content"), AlertContent.class),
                    ResultColumns.text(row, "environment"),
                    EpochMicros.toInstant(row.getLong("queued_at")),
                    row.getInt("tries"),
                    ResultColumns.text(row, "last_error"),
                    ResultColumns.time(row, "ended_at")))
        .list();
  }
}
