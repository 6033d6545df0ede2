package dev.penstock.runtime.store;

import java.util.List;

/** The log of every change to a store. Each entry was written in its change's own transaction. */
public interface Audit {
  /** The newest entries first; {@code limit} is from 1 to 10,000. */
  List<AuditEntry> list(int limit);

  /** As {@link #list(int)}, for one run id or asset name. */
  List<AuditEntry> list(String subject, int limit);
}
