package dev.penstock.controlplane.internal.db;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * One transaction. To stay clear of deadlocks, take locks in this order: the deployments, one of
 * them or a trigger or a backfill, a run's key, its row, its pipeline or one effect, then assets
 * (all in one call), then the set of locations.
 */
public final class Tx {
  private static final Pattern SCOPE = Pattern.compile("\\{scope ([^}]+)}");

  private final Handle handle;
  private final Dialect dialect;
  private final Caller caller;
  private final boolean takesOver;
  private @Nullable Long now;

  Tx(Handle handle, Dialect dialect, Caller caller, boolean takesOver) {
    this.handle = handle;
    this.dialect = dialect;
    this.caller = caller;
    this.takesOver = takesOver;
  }

  public String actor() {
    return caller.actor();
  }

  public Caller caller() {
    return caller;
  }

  /** The store's time, read after the latest lock, since waiting for that may have taken long. */
  public long now() {
    if (now == null) {
      now = dialect.nowMicros(handle);
    }
    return now;
  }

  /** Leases up to this time permit a takeover. Just after an outage, none does. */
  public long lapsedBy() {
    return takesOver ? now() : Long.MIN_VALUE;
  }

  /**
   * In any statement, <code>{scope EXPRESSION}</code> is true where the expression names a pipeline
   * in the caller's scope.
   */
  public Query query(String sql) {
    return scoped(sql, handle::createQuery);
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
    return scoped(sql, handle::createUpdate);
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

  private <S extends SqlStatement<S>> S scoped(String sql, Function<String, S> prepare) {
    if (!sql.contains("{scope ")) {
      return prepare.apply(sql);
    }
    List<String> patterns = caller.scope().pipelines();
    S statement =
        prepare.apply(
            SCOPE
                .matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(inScope(found.group(1)))));
    for (int i = 0; i < patterns.size(); i++) {
      statement.bind("scope" + i, dialect.pattern(patterns.get(i)));
    }
    return statement;
  }

  private String inScope(String expression) {
    return caller.scope().isWholeStore()
        ? "TRUE"
        : IntStream.range(0, caller.scope().pipelines().size())
            .mapToObj(i -> expression + " " + dialect.matches() + " :scope" + i)
            .collect(joining(" OR ", "(", ")"));
  }
}
