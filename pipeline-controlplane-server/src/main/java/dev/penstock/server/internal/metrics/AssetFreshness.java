package dev.penstock.server.internal.metrics;

import java.time.Instant;
import java.util.Optional;

/**
 * When an asset was last published, and by when it should be again.
 *
 * @param requiredBy from the strictest {@code freshness_required} of its deployed readers
 * @param scheduledBy the second firing of its pipeline's cron after that publication
 */
public record AssetFreshness(
    String asset,
    Optional<String> producer,
    Optional<Instant> publishedAt,
    Optional<Instant> requiredBy,
    Optional<Instant> scheduledBy) {}
