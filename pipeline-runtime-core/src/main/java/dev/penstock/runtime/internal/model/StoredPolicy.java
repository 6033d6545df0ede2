package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.store.Policy;
import java.time.Instant;
import java.util.Optional;

/** A {@link Policy}. */
public record StoredPolicy(
    int version, String yaml, String reason, String appliedBy, Optional<Instant> appliedAt)
    implements Policy {}
