package dev.penstock.controlplane.internal.db;

import java.util.Collection;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * One transaction. To stay clear of deadlocks, take locks in this order: the deployments, one of
 * them or a trigger or a backfill, a run's key, its row, its pipeline or one effect, then assets
 * (all in one call), then the set of locations.
 */
public final class Tx {
  private final Handle handle;
  private final Dialect dialect;
  private final String actor;
  private @Nullable Long now;

  Tx(Handle handle, Dialect dialect, String actor) {
    this.handle = handle;
    this.dialect = dialect;
    this.actor = actor;
  }

  public String actor() {
    return actor;
  }

  /** The store's time, read after the latest lock, since waiting for that may have taken long. */
  public long now() {
    if (now == null) {
      now = dialect.nowMicros(handle);
    }
    return now;
  }

  public Query query(String sql) {
    return handle.createQuery(sql);
  }

  /** A query that locks the rows it returns. */
  public Query lockRows(String sql) {
    now = null;
    return query(dialect.locking(sql, false));
  }

  /** As {@link #lockRows}, passing over those that another transaction holds. */
  public Query lockFreeRows(String sql) {
    return query(dialect.locking(sql, true));
  }

  public Update update(String sql) {
    return handle.createUpdate(sql);
  }

  public PreparedBatch batch(String sql) {
    return handle.prepareBatch(sql);
  }

  public void lock(String kind, Collection<String> names) {
    lock(kind, names, false);
  }

  /** Keeps out {@link #lock}, but not other callers of this. */
  public void lockShared(String kind, Collection<String> names) {
    lock(kind, names, true);
  }

  Handle handle() {
    return handle;
  }

  private void lock(String kind, Collection<String> names, boolean shared) {
    if (!names.isEmpty()) {
      now = null;
      dialect.lock(handle, names.stream().map(name -> kind + " " + name).toList(), shared);
    }
  }
}
