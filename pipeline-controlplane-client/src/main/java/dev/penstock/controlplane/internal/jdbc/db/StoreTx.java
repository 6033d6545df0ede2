package dev.penstock.controlplane.internal.jdbc.db;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.SafeText;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.SqlStatement;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jdbi.v3.core.statement.Update;

/**
 * One transaction on the store, which hands out Jdbi statements.
 *
 * <p>To stay clear of deadlocks, take locks in this order: a pipeline's pause; a pool; the set of
 * deployments; one deployment, trigger or backfill; a run's key; its row; its pipeline or one
 * effect; assets, all in one call; invalidation; the set of locations; and last the queue of
 * alerts. A pipeline's watch counts as its deployment.
 */
public final class StoreTx {
  private static final Pattern SCOPE = Pattern.compile("\\{scope ([^}]+)}");

  private final Handle handle;
  private final StoreDialect dialect;
  private final StoreCaller caller;
  private final DefinitionCache definitions;
  private final boolean takesOver;
  private final Set<String> held = new HashSet<>();
  private Optional<Long> now = Optional.empty();

  StoreTx(
      Handle handle,
      StoreDialect dialect,
      StoreCaller caller,
      DefinitionCache definitions,
      boolean takesOver) {
    this.handle = handle;
    this.dialect = dialect;
    this.caller = caller;
    this.definitions = definitions;
    this.takesOver = takesOver;
  }

  public String actor() {
    return caller.actor();
  }

  public StoreCaller caller() {
    return caller;
  }

  public StoreDialect dialect() {
    return dialect;
  }

  public DefinitionCache definitions() {
    return definitions;
  }

  /** The store's time. It is read again after each lock, since the wait may have been long. */
  public long now() {
    if (now.isEmpty()) {
      now = Optional.of(dialect.nowMicros(this));
    }
    return now.get();
  }

  /**
   * Takes the store's time from a query that selected {@code <clock> AS now}, which saves {@link
   * #now} a round trip.
   */
  public void readClock(ResultSet row) throws SQLException {
    if (now.isEmpty()) {
      now = ResultColumns.number(row, "now");
    }
  }

  /** Leases that ended by this time may be taken over. Just after an outage, none may. */
  public long lapsedBy() {
    return takesOver ? now() : Long.MIN_VALUE;
  }

  /**
   * Starts a query. In it, and in an update, <code>{scope EXPRESSION}</code> is true where the
   * expression names a pipeline in the caller's scope.
   */
  public Query query(String sql) {
    return scoped(sql, handle::createQuery);
  }

  /** Starts a query that locks the rows that it returns. */
  public Query lockRows(String sql) {
    return locking(sql, false);
  }

  /** Like {@link #lockRows}, but passes over the rows that another transaction holds. */
  public Query lockFreeRows(String sql) {
    return locking(sql, true);
  }

  public Update update(String sql) {
    return scoped(sql, handle::createUpdate);
  }

  /** Starts one statement that is run for many rows. */
  public PreparedBatch prepareBatch(String sql) {
    return handle.prepareBatch(sql);
  }

  /** Starts a batch of different statements, which the caller must execute. */
  public StatementBatch batch() {
    return new StatementBatch(this);
  }

  /** Runs the different statements that {@code gather} adds, together. */
  public void inBatch(Consumer<StatementBatch> gather) {
    StatementBatch batch = batch();
    gather.accept(batch);
    batch.execute();
  }

  /** Takes named locks until the transaction ends. */
  public void lock(String kind, Collection<String> names) {
    inBatch(batch -> lock(batch, kind, names, false));
  }

  /** Takes locks that keep out {@link #lock}, but not other callers of this method. */
  public void lockShared(String kind, Collection<String> names) {
    inBatch(batch -> lock(batch, kind, names, true));
  }

  void begin(boolean write, InitialLocks locks) throws SQLException {
    StatementBatch opening = batch();
    dialect.begin(opening, write, locks.runId().map(id -> SafeText.shorten(id, 200)));
    locks.named().forEach(each -> lock(opening, each.kind(), each.names(), each.shared()));
    opening.execute();
  }

  /** Runs a statement in which Jdbi must not look for parameters, such as a migration's. */
  void executeVerbatim(String sql) {
    try (Statement statement = handle.getConnection().createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }

  Handle handle() {
    return handle;
  }

  private void lock(StatementBatch batch, String kind, Collection<String> names, boolean shared) {
    List<String> wanted = new ArrayList<>();
    for (String name : names) {
      if (held.add((shared ? "shared " : "") + kind + " " + name)) {
        wanted.add(kind + " " + name);
      }
    }
    if (!wanted.isEmpty() && dialect.isShared()) {
      dialect.lock(batch, wanted, shared);
      now = Optional.empty();
    }
  }

  private Query locking(String sql, boolean skipLocked) {
    return query(dialect.locking(sql, skipLocked))
        .addCustomizer(
            new StatementCustomizer() {
              @Override
              public void afterExecution(PreparedStatement statement, StatementContext context) {
                now = Optional.empty();
              }
            });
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
