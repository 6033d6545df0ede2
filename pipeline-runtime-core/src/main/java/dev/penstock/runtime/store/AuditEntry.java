package dev.penstock.runtime.store;

import java.time.Instant;

/** One change to a store. */
public interface AuditEntry {
  long id();

  /** When, on the store's clock. */
  Instant at();

  String actor();

  /** False on a JDBC store, where the caller names itself. */
  boolean isActorVerified();

  /** Such as {@code run.started} or {@code asset.transferred}. */
  String action();

  /** See {@link Audit#subject}. */
  String subject();

  String detail();
}
