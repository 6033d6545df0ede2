package dev.penstock.runtime.store;

import java.time.Instant;
import java.util.List;

/**
 * The log of every change to a store, each written in that change's own transaction, and of every
 * change that the store refused. Each filter returns a narrower view.
 */
public interface Audit {
  Audit actor(String actor);

  /**
   * Keeps the entries about one subject: the id of a run, a backfill or a pipeline, an asset's
   * name, {@code policy} or {@code store}. A pipeline's entries include those of its runs and
   * backfills.
   */
  Audit subject(String subject);

  /** Keeps the entries of one action, or of all that start with a part such as {@code refused}. */
  Audit action(String action);

  /** Keeps the entries from this time on. */
  Audit since(Instant time);

  /** Keeps the entries before this time. */
  Audit until(Instant time);

  /** Keeps the entries that are older than the one with this id, for the next page. */
  Audit before(long id);

  /** The newest entries first; {@code limit} is from 1 to 10,000. */
  List<AuditEntry> list(int limit);
}
