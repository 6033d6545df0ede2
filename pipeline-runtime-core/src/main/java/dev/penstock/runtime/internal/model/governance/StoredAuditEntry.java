package dev.penstock.runtime.internal.model.governance;

import dev.penstock.runtime.store.AuditEntry;
import java.time.Instant;

public record StoredAuditEntry(
    long id,
    Instant at,
    String actor,
    boolean isActorVerified,
    String action,
    String subject,
    String detail)
    implements AuditEntry {}
