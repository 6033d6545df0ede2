package dev.penstock.runtime.internal.model.governance;

import dev.penstock.runtime.store.Policy;
import java.time.Instant;
import java.util.Optional;

public record StoredPolicy(
    int version,
    String yaml,
    Optional<String> reason,
    Optional<String> appliedBy,
    Optional<Instant> appliedAt)
    implements Policy {}
