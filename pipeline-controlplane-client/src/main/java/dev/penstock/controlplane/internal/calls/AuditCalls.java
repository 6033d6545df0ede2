package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Audit;
import dev.penstock.runtime.store.AuditEntry;
import java.util.List;
import java.util.Optional;

/** The remote form of {@link Audit}: one call that takes all the filters. */
public interface AuditCalls {
  /** Lists the entries that pass every filter, newest first. */
  ResultPage<AuditEntry> page(List<AuditFilter> filters, Optional<String> cursor, int limit);

  /** What a filter compares. Each method of {@link Audit} that filters has one. */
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
