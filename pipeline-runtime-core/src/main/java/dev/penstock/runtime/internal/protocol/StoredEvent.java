package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.spi.RunEvent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.Optional;

/**
 * An event in the outbox, with the facts that lineage needs about its run.
 *
 * @param progress set if it only reports that a started stream goes on, which only lineage is told
 */
public record StoredEvent(
    long id,
    Type type,
    int attempt,
    Instant at,
    StoredRun run,
    RunProvenance provenance,
    Optional<StreamProgress> progress)
    implements RunEvent {
  /** How far a stream has come. */
  public record StreamProgress(
      Instant at, long step, Optional<Instant> watermark, StreamPosition position) {}

  /** The report of progress that follows this start of an attempt. */
  public StoredEvent with(StreamProgress made) {
    return new StoredEvent(id, type, attempt, made.at(), run, provenance, Optional.of(made));
  }
}
