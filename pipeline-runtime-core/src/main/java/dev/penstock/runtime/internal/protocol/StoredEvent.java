package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.spi.RunEvent;
import java.lang.reflect.Type;
import java.time.Instant;

/** An event in the outbox, with the facts that lineage needs about its run. */
public record StoredEvent(
    long id, Type type, int attempt, Instant at, StoredRun run, RunProvenance provenance)
    implements RunEvent {}
