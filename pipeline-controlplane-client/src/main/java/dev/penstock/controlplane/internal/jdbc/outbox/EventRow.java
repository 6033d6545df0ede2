package dev.penstock.controlplane.internal.jdbc.outbox;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.ProvenanceReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.spi.RunEvent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/** A row of {@code pipeline_audit} that is a run's event. */
record EventRow(long id, String action, String runId, int attempt, long at) {
  static List<EventRow> read(Query query) {
    return query
        .map(
            (row, context) ->
                new EventRow(
                    row.getLong("id"),
                    row.getString("action"),
                    row.getString("subject"),
                    row.getInt("attempt"),
                    row.getLong("recorded_at")))
        .list();
  }

  /** Empty for a type that a later version added, which is left to a worker of that version. */
  Optional<StoredEvent> complete(StoreTx tx) {
    return Stream.of(RunEvent.Type.values())
        .filter(type -> AuditTrail.action(type).equals(action))
        .findAny()
        .map(
            type ->
                new StoredEvent(
                    id,
                    type,
                    attempt,
                    EpochMicros.toInstant(at),
                    RunRecordReader.get(tx, runId),
                    ProvenanceReader.of(tx, runId)));
  }
}
