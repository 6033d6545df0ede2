package dev.penstock.controlplane.internal.jdbc.outbox;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.statement.Query;

/** {@link EventOutbox}. Rows are deleted when delivered; a cursor would miss those that commit late. */
public record JdbcOutbox(StoreDatabase database) implements EventOutbox {
  private static final String OLDEST_OF_EACH_RUN =
      """
      SELECT o.event_id FROM pipeline_outbox o
      WHERE o.subscriber = :subscriber AND o.held_until <= :now
        AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = o.run_id)}
        AND NOT EXISTS (
          SELECT 1 FROM pipeline_outbox earlier
          WHERE earlier.subscriber = o.subscriber AND earlier.run_id = o.run_id
            AND earlier.event_id < o.event_id)
      ORDER BY o.held_until, o.event_id LIMIT :limit
      """;
  private static final String HOLD =
      """
      UPDATE pipeline_outbox SET held_until = :until
      WHERE subscriber = :subscriber AND event_id = :eventId
        AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_outbox.run_id)}
      """;
  private static final String DELETE =
      """
      DELETE FROM pipeline_outbox WHERE subscriber = :subscriber AND event_id = :eventId
        AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_outbox.run_id)}
      """;
  private static final String SUBSCRIBE =
      """
      INSERT INTO pipeline_subscriber (subscriber, actions) VALUES (:subscriber, :actions)
      ON CONFLICT DO NOTHING
      """;
  private static final String QUEUE_UNDER_WAY =
      """
      INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
      SELECT :subscriber, a.id, a.subject
      FROM pipeline_run r JOIN pipeline_audit a ON a.subject = r.run_id
      WHERE (r.status = 'RUNNING' OR r.publication = 'PUBLISHING')
        AND :actions LIKE '%,' || a.action || ',%'
      ON CONFLICT DO NOTHING
      """;
  // A run with an event queued, or about to be, would get its start again behind its end.
  private static final String QUEUE_HISTORY =
      """
      INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
      SELECT s.subscriber, a.id, a.subject
      FROM pipeline_subscriber s, pipeline_audit a JOIN pipeline_run r ON r.run_id = a.subject
      WHERE s.subscriber = :subscriber AND s.actions LIKE '%,' || a.action || ',%'
        AND r.status <> 'RUNNING' AND r.publication <> 'PUBLISHING' AND NOT EXISTS (
          SELECT 1 FROM pipeline_outbox o WHERE o.subscriber = s.subscriber AND o.run_id = r.run_id)
      ON CONFLICT DO NOTHING
      """;
  private static final String BACKLOG =
      """
      SELECT n AS events, (SELECT recorded_at FROM pipeline_audit WHERE id = first_id) AS oldest
      FROM (SELECT count(*) AS n, min(event_id) AS first_id FROM pipeline_outbox
            WHERE subscriber = :subscriber
              AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_outbox.run_id)}) queue
      """;
  private static final String HISTORY =
      """
      SELECT * FROM pipeline_audit WHERE id > :after AND :actions LIKE '%,' || action || ',%'
        AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_audit.subject)}
      ORDER BY id LIMIT :limit
      """;
  private static final String HISTORY_OF_RUN =
      """
      SELECT * FROM pipeline_audit
      WHERE subject = :runId AND id > :after AND :actions LIKE '%,' || action || ',%'
      ORDER BY id LIMIT :limit
      """;

  @Override
  public void subscribe(String subscriber, Set<RunEvent.Type> types) {
    Map<String, String> values =
        Map.of("subscriber", NameRules.require("subscriber", subscriber), "actions", actions(types));
    database.update(
        tx -> {
          if (tx.update(SUBSCRIBE).bindMap(values).execute() == 0) {
            return;
          }
          tx.update(QUEUE_UNDER_WAY).bindMap(values).execute();
          AuditTrail.change(tx, "store.subscribed", "store", subscriber);
        });
  }

  @Override
  public void queueHistory(String subscriber) {
    database.update(
        tx -> {
          tx.lock("store", List.of("outbox"));
          int queued = tx.update(QUEUE_HISTORY).bind("subscriber", subscriber).execute();
          AuditTrail.change(
              tx, "store.requeued", "store", SafeText.count(queued, "event") + " for " + subscriber);
        });
  }

  @Override
  public int discard(String subscriber, Optional<String> runId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "discard",
        runId.orElse("store"),
        tx -> {
          if (subscriber.equals(LineageProvider.QUEUE)) {
            new PolicyReview(tx).discarding(runId).throwIfRefused("discard those events");
          }
          int dropped =
              runId.isPresent()
                  ? tx.update(
                          "DELETE FROM pipeline_outbox WHERE subscriber = :name AND run_id = :runId")
                      .bind("name", subscriber)
                      .bind("runId", RunRepository.lock(tx, runId.get()).runId())
                      .execute()
                  : unsubscribe(tx, subscriber);
          AuditTrail.change(
              tx,
              "store.discarded",
              runId.orElse("store"),
              SafeText.count(dropped, "event") + " for " + subscriber + ": " + reason);
          return dropped;
        });
  }

  @Override
  public List<StoredEvent> take(String subscriber, int limit, Duration hold) {
    return database.write(
        tx -> {
          List<Long> ids =
              tx.lockFreeRows(OLDEST_OF_EACH_RUN)
                  .bind("subscriber", subscriber)
                  .bind("now", tx.now())
                  .bind("limit", RowLimit.checked(limit))
                  .mapTo(Long.class)
                  .list();
          List<StoredEvent> events = new ArrayList<>();
          for (long id : ids) {
            hold(tx, subscriber, id, tx.now() + EpochMicros.of(hold));
            EventRow.read(tx.query("SELECT * FROM pipeline_audit WHERE id = :id").bind("id", id))
                .get(0)
                .complete(tx)
                .ifPresent(events::add);
          }
          return events;
        });
  }

  @Override
  public void acknowledge(String subscriber, long eventId) {
    database.write(
        tx -> tx.update(DELETE).bind("subscriber", subscriber).bind("eventId", eventId).execute());
  }

  @Override
  public void release(String subscriber, long eventId) {
    database.write(tx -> hold(tx, subscriber, eventId, tx.now()));
  }

  @Override
  public void extend(String subscriber, List<Long> eventIds, Duration hold) {
    database.write(
        tx ->
            eventIds.stream()
                .sorted()
                .mapToInt(id -> hold(tx, subscriber, id, tx.now() + EpochMicros.of(hold)))
                .sum());
  }

  @Override
  public EventBacklog backlog(String subscriber) {
    return database.read(
        tx ->
            tx.query(BACKLOG)
                .bind("subscriber", subscriber)
                .map((row, context) -> new EventBacklog(row.getLong("events"), ResultColumns.time(row, "oldest")))
                .one());
  }

  @Override
  public List<StoredEvent> history(
      Optional<String> runId, Set<RunEvent.Type> types, long afterId, int limit) {
    return database.read(
        tx -> {
          Query query =
              runId
                  .map(
                      id ->
                          tx.query(HISTORY_OF_RUN)
                              .bind(
                                  "runId",
                                  RunRepository.find(tx, id)
                                      .orElseThrow(() -> RunRepository.unknown(id))
                                      .runId()))
                  .orElseGet(() -> tx.query(HISTORY));
          query
              .bind("after", afterId)
              .bind("actions", actions(types))
              .bind("limit", RowLimit.checked(limit));
          return EventRow.read(query).stream()
              .flatMap(row -> row.complete(tx).stream())
              .toList();
        });
  }

  private static int unsubscribe(StoreTx tx, String subscriber) {
    tx.update("DELETE FROM pipeline_subscriber WHERE subscriber = :name")
        .bind("name", subscriber)
        .execute();
    return tx.update("DELETE FROM pipeline_outbox WHERE subscriber = :name")
        .bind("name", subscriber)
        .execute();
  }

  private static int hold(StoreTx tx, String subscriber, long eventId, long until) {
    return tx.update(HOLD)
        .bind("until", until)
        .bind("subscriber", subscriber)
        .bind("eventId", eventId)
        .execute();
  }

  private static String actions(Set<RunEvent.Type> types) {
    return types.stream().map(AuditTrail::action).sorted().collect(joining(",", ",", ","));
  }
}
