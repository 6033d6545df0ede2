package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.model.StoredEvent;
import dev.penstock.runtime.internal.protocol.Outbox;
import dev.penstock.runtime.spi.RunEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@link Outbox}. Rows are deleted when delivered; a cursor would miss those that commit late. */
record JdbcOutbox(Database database, RunRecords records) implements Outbox {
  private static final String OLDEST_OF_EACH_RUN =
      """
      SELECT o.event_id FROM pipeline_outbox o
      WHERE o.subscriber = :subscriber AND o.held_until <= :now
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
      """;
  private static final String DELETE =
      "DELETE FROM pipeline_outbox WHERE subscriber = :subscriber AND event_id = :eventId";

  private record EventRow(String action, String runId, int attempt, long at) {}

  @Override
  public void subscribe(String subscriber) {
    Names.require("subscriber", subscriber);
    database.write(
        tx -> {
          int added =
              tx.update("INSERT INTO pipeline_subscriber VALUES (:name) ON CONFLICT DO NOTHING")
                  .bind("name", subscriber)
                  .execute();
          return added == 0 ? 0 : Journal.change(tx, "store.subscribed", "store", subscriber);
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
                  .bind("limit", Limit.checked(limit))
                  .mapTo(Long.class)
                  .list();
          List<StoredEvent> events = new ArrayList<>();
          for (long id : ids) {
            hold(tx, subscriber, id, tx.now() + Micros.of(hold));
            event(tx, id).ifPresent(events::add);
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

  private static int hold(Tx tx, String subscriber, long eventId, long until) {
    return tx.update(HOLD)
        .bind("until", until)
        .bind("subscriber", subscriber)
        .bind("eventId", eventId)
        .execute();
  }

  /** Empty for a type that a later version added, which is left to a worker of that version. */
  private Optional<StoredEvent> event(Tx tx, long id) {
    EventRow event =
        tx.query("SELECT * FROM pipeline_audit WHERE id = :id")
            .bind("id", id)
            .map(
                (row, context) ->
                    new EventRow(
                        row.getString("action"),
                        row.getString("subject"),
                        row.getInt("attempt"),
                        row.getLong("recorded_at")))
            .one();
    String name = event.action().substring(Journal.RUN_PREFIX.length()).toUpperCase(Locale.ROOT);
    return Columns.known(name, RunEvent.Type.class)
        .map(
            type ->
                new StoredEvent(
                    id,
                    type,
                    event.attempt(),
                    Micros.toInstant(event.at()),
                    records.get(tx, event.runId())));
  }
}
