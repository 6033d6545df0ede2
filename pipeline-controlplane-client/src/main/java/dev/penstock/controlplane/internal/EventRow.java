package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Journal;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.controlplane.internal.sql.Query;
import dev.penstock.runtime.internal.model.StoredEvent;
import dev.penstock.runtime.spi.RunEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A row of {@code pipeline_audit} that is a run's event. */
record EventRow(long id, String action, String runId, int attempt, long at) {
  static List<EventRow> read(Query query) {
    return query
        .map(
            row ->
                new EventRow(
                    row.getLong("id"),
                    row.getString("action"),
                    row.getString("subject"),
                    row.getInt("attempt"),
                    row.getLong("recorded_at")))
        .list();
  }

  /** Empty for a type that a later version added, which is left to a worker of that version. */
  Optional<StoredEvent> complete(Tx tx, RunRecords records) {
    return Stream.of(RunEvent.Type.values())
        .filter(type -> Journal.action(type).equals(action))
        .findAny()
        .map(
            type ->
                new StoredEvent(
                    id,
                    type,
                    attempt,
                    Micros.toInstant(at),
                    records.get(tx, runId),
                    Provenances.of(tx, records, runId)));
  }
}
