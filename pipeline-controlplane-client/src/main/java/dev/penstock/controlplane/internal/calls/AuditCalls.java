package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.AuditEntry;
import java.util.List;
import java.util.Optional;

/** {@link Audit} as one call. */
public interface AuditCalls {
  /** The newest first, of those that pass every filter. */
  ResultPage<AuditEntry> page(List<AuditFilter> filters, Optional<String> cursor, int limit);

  /** One for each filter of {@link Audit}. */
  enum AuditField {
    ACTOR,
    SUBJECT,
    ACTION,
    SINCE,
    UNTIL,
    BEFORE
  }

  /** The value is text, an instant in ISO 8601, or an entry's id. */
  record AuditFilter(AuditField by, String value) {}
}
