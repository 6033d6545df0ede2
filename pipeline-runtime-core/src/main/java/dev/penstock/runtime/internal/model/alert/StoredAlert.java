package dev.penstock.runtime.internal.model.alert;

import java.time.Instant;
import java.util.Optional;

/**
 * A message for one channel, as the store keeps it.
 *
 * @param id the same on every try, and never the same for two different messages
 * @param position its place in the queue
 * @param environment that of the store, if it has one
 * @param endedAt when it was sent or discarded
 */
public record StoredAlert(
    String id,
    long position,
    String channel,
    AlertState state,
    AlertContent content,
    Optional<String> environment,
    Instant queuedAt,
    int tries,
    Optional<String> lastError,
    Optional<Instant> endedAt) {}
