package dev.penstock.controlplane.internal.jdbc.policy;

import java.util.Locale;

/** The rules of a policy. Each is a key of the document. */
public enum PolicyRule {
  GATE,
  LINEAGE,
  NO_PII_LOGGING,
  RECONCILIATION,
  CLASSIFICATION,
  WEAKENING,
  BACKFILL,
  SCHEMA_CHANGE,
  CLOSED_PERIOD,
  DEPRECATION,
  NAMING,
  REQUIRED_FIELDS,
  APPROVALS;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
