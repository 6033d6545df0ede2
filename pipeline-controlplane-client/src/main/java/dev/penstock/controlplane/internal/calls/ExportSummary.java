package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.StoreExport;
import java.time.Instant;
import java.util.Optional;

/** What an export holds, as the answer to an export or an import. */
public record ExportSummary(
    String storeId,
    Optional<String> environment,
    Instant exportedAt,
    long runs,
    long rows,
    String sha256)
    implements StoreExport {}
