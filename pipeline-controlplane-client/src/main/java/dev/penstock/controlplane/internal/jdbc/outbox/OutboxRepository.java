package dev.penstock.controlplane.internal.jdbc.outbox;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.ProvenanceReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * Reads and writes the outbox. A row is deleted when its event has been delivered, because a cursor
 * would miss the rows that commit late.
 */
final class OutboxRepository {
  private OutboxRepository() {}

  /** Adds a subscriber and queues the events of runs under way. Returns false if it was known. */
  static boolean subscribe(StoreTx tx, String subscriber, Set<RunEvent.Type> types) {
    Map<String, String> values = Map.of("subscriber", subscriber, "actions", actions(types));
    String insert =
        "INSERT INTO pipeline_subscriber (subscriber, actions) VALUES (:subscriber, :actions) ON CONFLICT DO NOTHING";
    if (tx.update(insert).bindMap(values).execute() == 0) {
      return false;
    }
    tx.update(
            """
            INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
            SELECT :subscriber, a.id, a.subject
            FROM pipeline_run r JOIN pipeline_audit a ON a.subject = r.run_id
            WHERE (r.status = 'RUNNING' OR r.publication = 'PUBLISHING')
              AND :actions LIKE '%,' || a.action || ',%'
            ON CONFLICT DO NOTHING
            """)
        .bindMap(values)
        .execute();
    return true;
  }

  /** Removes a subscriber, and returns how many events were queued for it. */
  static int unsubscribe(StoreTx tx, String name) {
    tx.update("DELETE FROM pipeline_subscriber WHERE subscriber = ?").bind(0, name).execute();
    return tx.update("DELETE FROM pipeline_outbox WHERE subscriber = ?").bind(0, name).execute();
  }

  /** Skips a run that is active or has an event queued, since its start could follow its end. */
  static int queueHistory(StoreTx tx, String subscriber) {
    return tx.update(
            """
            INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
            SELECT s.subscriber, a.id, a.subject
            FROM pipeline_subscriber s, pipeline_audit a JOIN pipeline_run r ON r.run_id = a.subject
            WHERE s.subscriber = :subscriber AND s.actions LIKE '%,' || a.action || ',%'
              AND r.status <> 'RUNNING' AND r.publication <> 'PUBLISHING' AND NOT EXISTS (
                SELECT 1 FROM pipeline_outbox o WHERE o.subscriber = s.subscriber AND o.run_id = r.run_id)
            ON CONFLICT DO NOTHING
            """)
        .bind("subscriber", subscriber)
        .execute();
  }

  /** Locks the oldest event of each run, unless a worker holds it, and returns their ids. */
  static List<Long> lockNext(StoreTx tx, String subscriber, int limit) {
    return tx.lockFreeRows(
            """
            SELECT o.event_id FROM pipeline_outbox o
            WHERE o.subscriber = :subscriber AND o.held_until <= :now
              AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = o.run_id)}
              AND NOT EXISTS (
                SELECT 1 FROM pipeline_outbox earlier
                WHERE earlier.subscriber = o.subscriber AND earlier.run_id = o.run_id
                  AND earlier.event_id < o.event_id)
            ORDER BY o.held_until, o.event_id LIMIT :limit
            """)
        .bind("subscriber", subscriber)
        .bind("now", tx.now())
        .bind("limit", RowLimit.checked(limit))
        .mapTo(Long.class)
        .list();
  }

  /** Keeps an event from other workers for that long. */
  static void hold(StoreTx tx, String subscriber, long eventId, Duration hold) {
    tx.update(
            """
            UPDATE pipeline_outbox SET held_until = :until WHERE subscriber = :subscriber AND event_id = :eventId
              AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_outbox.run_id)}
            """)
        .bind("until", tx.now() + EpochMicros.of(hold))
        .bind("subscriber", subscriber)
        .bind("eventId", eventId)
        .execute();
  }

  static void delete(StoreTx tx, String subscriber, long eventId) {
    tx.update(
            """
            DELETE FROM pipeline_outbox WHERE subscriber = :subscriber AND event_id = :eventId
              AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_outbox.run_id)}
            """)
        .bind("subscriber", subscriber)
        .bind("eventId", eventId)
        .execute();
  }

  static int deleteOfRun(StoreTx tx, String subscriber, RunRow run) {
    return tx.update("DELETE FROM pipeline_outbox WHERE subscriber = :name AND run_id = :runId")
        .bind("name", subscriber)
        .bind("runId", run.runId())
        .execute();
  }

  static EventOutbox.EventBacklog backlog(StoreTx tx, String subscriber) {
    return tx.query(
            """
            SELECT n AS events, (
              SELECT min(queued_at) FROM (
                SELECT recorded_at AS queued_at FROM pipeline_audit WHERE id = first_id
                UNION ALL SELECT first_progress) times) AS oldest
            FROM (SELECT count(*) AS n, min(CASE WHEN progress IS NULL THEN event_id END) AS first_id,
                min(progress_at) AS first_progress
              FROM pipeline_outbox WHERE subscriber = :subscriber
              AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_outbox.run_id)}) queue
            """)
        .bind("subscriber", subscriber)
        .map(ConstructorMapper.of(EventOutbox.EventBacklog.class))
        .one();
  }

  /** Returns the definitions of the runs that have events queued: of that run, or else of all. */
  static List<PipelineSpec> queuedDefinitions(
      StoreTx tx, String subscriber, Optional<String> runId) {
    return tx.query(
            """
            SELECT DISTINCT r.definition_digest FROM pipeline_outbox o JOIN pipeline_run r USING (run_id)
            WHERE o.subscriber = :subscriber AND (:runId = '' OR o.run_id = :runId)
            """)
        .bind("subscriber", subscriber)
        .bind("runId", SafeText.shorten(runId.orElse(""), 200))
        .map((row, context) -> DefinitionRepository.get(tx, row.getString("definition_digest")))
        .list();
  }

  /**
   * Returns empty for a type that a later version added, which is left to that version's workers.
   */
  static Optional<StoredEvent> event(StoreTx tx, long id) {
    return tx.query("SELECT * FROM pipeline_audit WHERE id = :id")
        .bind("id", id)
        .map((row, context) -> read(tx, row))
        .one();
  }

  static List<StoredEvent> history(
      StoreTx tx, Optional<String> runId, Set<RunEvent.Type> types, long afterId, int limit) {
    String sql =
        runId.isPresent()
            ? "SELECT * FROM pipeline_audit WHERE subject = :runId AND id > :after AND :actions LIKE '%,' || action || ',%' ORDER BY id LIMIT :limit"
            : """
            SELECT * FROM pipeline_audit WHERE id > :after AND :actions LIKE '%,' || action || ',%'
              AND {scope (SELECT pipeline_id FROM pipeline_run r WHERE r.run_id = pipeline_audit.subject)}
            ORDER BY id LIMIT :limit
            """;
    List<StoredEvent> events = new ArrayList<>();
    tx.query(sql)
        .bind("runId", runId)
        .bind("after", afterId)
        .bind("actions", actions(types))
        .bind("limit", RowLimit.checked(limit))
        .map((row, context) -> read(tx, row))
        .forEach(event -> event.ifPresent(events::add));
    return events;
  }

  private static Optional<StoredEvent> read(StoreTx tx, ResultSet row) throws SQLException {
    for (RunEvent.Type type : RunEvent.Type.values()) {
      if (AuditTrail.action(type).equals(row.getString("action"))) {
        return Optional.of(
            new StoredEvent(
                row.getLong("id"),
                type,
                row.getInt("attempt"),
                EpochMicros.toInstant(row.getLong("recorded_at")),
                RunRecordReader.get(tx, row.getString("subject")),
                ProvenanceReader.of(tx, row.getString("subject")),
                Optional.empty()));
      }
    }
    return Optional.empty();
  }

  private static String actions(Set<RunEvent.Type> types) {
    return types.stream().map(AuditTrail::action).sorted().collect(joining(",", ",", ","));
  }
}
