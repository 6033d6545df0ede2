package dev.penstock.controlplane.internal.jdbc.outbox;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.spi.RunEvent;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Tells lineage once a minute that a stream goes on. Such an event is only a row of the outbox, so
 * nothing is left of it once it is delivered, and none is added while the last one waits.
 */
public final class ProgressEvents {
  private static final String QUEUE =
      """
      INSERT INTO pipeline_outbox (subscriber, event_id, run_id, progress, progress_at)
      SELECT s.subscriber, a.id, a.subject, :progress, :now FROM pipeline_subscriber s, pipeline_audit a
      WHERE s.subscriber = :subscriber AND a.id = (
        SELECT id FROM pipeline_audit WHERE subject = :runId AND action = :started ORDER BY id DESC LIMIT 1)
      ON CONFLICT DO NOTHING
      """;

  private static final String PROGRESS =
      "SELECT progress FROM pipeline_outbox WHERE subscriber = :subscriber AND event_id = :id AND progress IS NOT NULL";

  private ProgressEvents() {}

  /** Call it when the attempt that holds the run confirms one of its own steps. */
  public static void confirmed(StoreTx tx, Optional<DecidedStep> before, DecidedStep step) {
    if (before
        .filter(it -> it.runId().equals(step.runId()) && minute(it).equals(minute(step)))
        .isPresent()) {
      return;
    }
    StoredEvent.StreamProgress progress =
        new StoredEvent.StreamProgress(
            EpochMicros.toInstant(tx.now()),
            step.number(),
            step.submission().watermark(),
            step.submission().position());
    tx.update(QUEUE)
        .bind("progress", JsonCodec.write(progress))
        .bind("now", tx.now())
        .bind("subscriber", LineageProvider.QUEUE)
        .bind("runId", step.runId())
        .bind("started", AuditTrail.action(RunEvent.Type.STARTED))
        .execute();
  }

  /**
   * Returns the report of progress that the outbox holds under this event's id, or else the event.
   */
  static StoredEvent resolve(StoreTx tx, String subscriber, StoredEvent event) {
    if (event.type() != RunEvent.Type.STARTED || !event.provenance().definition().isStream()) {
      return event;
    }
    return tx.query(PROGRESS)
        .bind("subscriber", subscriber)
        .bind("id", event.id())
        .mapTo(String.class)
        .findOne()
        .map(json -> event.with(JsonCodec.read(json, StoredEvent.StreamProgress.class)))
        .orElse(event);
  }

  private static Instant minute(DecidedStep step) {
    return step.decidedAt().truncatedTo(ChronoUnit.MINUTES);
  }
}
