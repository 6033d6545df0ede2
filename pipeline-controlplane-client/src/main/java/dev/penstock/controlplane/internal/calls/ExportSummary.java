package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.StoreExport;
import java.time.Instant;
import java.util.Optional;

/** A {@link StoreExport}. */
public record ExportSummary(
    String storeId,
    Optional<String> environment,
    Instant exportedAt,
    long runs,
    long rows,
    String sha256)
    implements StoreExport {}
