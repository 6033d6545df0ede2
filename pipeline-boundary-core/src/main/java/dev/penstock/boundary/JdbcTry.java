package dev.penstock.boundary;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One try of a JDBC call, on a connection that it owns. */
final class JdbcTry implements AutoCloseable {
  enum TransactionMode {
    READ,
    /**
     * A probe is not read-only, so that it can take a lock to wait for a commit that is under way.
     */
    PROBE,
    WRITE
  }

  private static final Logger LOG = LoggerFactory.getLogger(Boundary.class);
  private static final Duration CANCEL_WAIT = Duration.ofSeconds(1);

  /**
   * Matches a statement that commits. A match inside a literal only makes a later failure count as
   * unknown, which is safe.
   */
  private static final Pattern COMMITS =
      startingWith("COMMIT\\b|END(\\s+(WORK|TRANSACTION)\\b|\\s*(;|$|--|/\\*))");

  /**
   * Matches a statement before which MySQL, Oracle and others commit, or which calls a procedure
   * that may.
   */
  private static final Pattern MAY_COMMIT =
      startingWith(
          "(CREATE|ALTER|DROP|TRUNCATE|RENAME|GRANT|REVOKE|LOCK|BEGIN|START|EXEC|EXECUTE|\\{?\\s*CALL)\\b");

  private final Connection connection;
  private final TransactionMode mode;
  private final TryProgress progress;

  private final Connection lent = lend(Connection.class, this::intercept);
  private boolean postgres;
  private boolean sqlite;
  private boolean restoreAutoCommit;
  private boolean restoreWritable;
  private boolean committed;
  private boolean released;
  private volatile @Nullable Statement running;
  private @Nullable Exception failedCommit;

  JdbcTry(Connection connection, TransactionMode mode, TryProgress progress) {
    this.connection = connection;
    this.mode = mode;
    this.progress = progress;
  }

  <T extends @Nullable Object> T run(JdbcBoundary.Work<T> work) throws Exception {
    progress.timer().onExpiry(this::abort);
    progress.enter(Phase.CONNECT);
    begin();
    progress.enter(Phase.EXECUTE);
    T result = work.run(lent);
    commit();
    committed = true;
    return result;
  }

  /** The connection's URL, or empty text if the driver does not say. */
  String url() throws SQLException {
    return requireNonNullElse(connection.getMetaData().getURL(), "");
  }

  private void begin() throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    postgres = "PostgreSQL".equals(product);
    sqlite = "SQLite".equals(product);
    if (mode == TransactionMode.READ && !isReadOnly()) {
      setReadOnly(true);
      restoreWritable = true;
    }
    if (connection.getAutoCommit()) {
      connection.setAutoCommit(false);
      restoreAutoCommit = true;
    }
  }

  private void commit() throws Exception {
    // The work may have swallowed a failed commit, and a second commit would then seem to succeed.
    if (failedCommit != null) {
      throw failedCommit;
    }
    try {
      if (mode == TransactionMode.WRITE) {
        refuseIfAborted();
        progress.enter(Phase.COMMIT);
      }
      connection.commit();
    } catch (SQLException | RuntimeException e) {
      failedCommit = e;
      throw e;
    }
  }

  /** PostgreSQL answers the commit of an aborted transaction with a rollback, and no error. */
  private void refuseIfAborted() throws SQLException {
    if (postgres) {
      try (Statement statement = connection.createStatement()) {
        statement.execute("SELECT 1");
      }
    }
  }

  private boolean isReadOnly() throws SQLException {
    if (!sqlite) {
      return connection.isReadOnly();
    }
    try (Statement statement = connection.createStatement();
        ResultSet setting = statement.executeQuery("PRAGMA query_only")) {
      return setting.next() && setting.getBoolean(1);
    }
  }

  /** SQLite gets a pragma, since its driver fixes the read-only flag when it opens the file. */
  private void setReadOnly(boolean readOnly) throws SQLException {
    if (!sqlite) {
      connection.setReadOnly(readOnly);
      return;
    }
    try (Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA query_only = " + readOnly);
    }
  }

  private static Pattern startingWith(String words) {
    return Pattern.compile("(?i)(^|;|\\*/|--.*+)\\s*+(" + words + ")");
  }

  private static <T> T lend(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(JdbcTry.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private @Nullable Object intercept(Object proxy, Method method, Object[] arguments)
      throws Throwable {
    switch (method.getName()) {
      case "close" -> {
        // Libraries close what they are handed, but the commit is still to come.
      }
      case "commit" -> {
        commit();
        if (mode == TransactionMode.WRITE) {
          progress.markPartlyStored();
        }
      }
      case "setAutoCommit" -> {
        if ((Boolean) arguments[0]) {
          throw PipelineException.invalid(
              "Cannot turn auto-commit on: the work is one transaction. Leave it off.");
        }
      }
      default -> {
        return pass(proxy, connection, method, arguments);
      }
    }
    return null;
  }

  /** Calls the driver, and notes each way in which the work could commit unseen. */
  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  private @Nullable Object pass(Object proxy, Object target, Method method, Object[] arguments)
      throws Throwable {
    String name = method.getName();
    if (name.equals("equals")) {
      return proxy == arguments[0];
    }
    if (name.equals("getConnection")) {
      return lent;
    }
    if (name.equals("unwrap")) {
      Class<?> wanted = (Class<?>) arguments[0];
      if (wanted.isInstance(proxy)) {
        return proxy;
      }
      noteIf(Connection.class.isAssignableFrom(wanted));
    } else if (method.getParameterCount() > 0
        && arguments[0] instanceof String sql
        && (name.startsWith("execute") || name.startsWith("prepare") || name.equals("addBatch"))) {
      noteIf(
          COMMITS.matcher(sql).find() || (!postgres && !sqlite && MAY_COMMIT.matcher(sql).find()));
    }
    if (target instanceof Statement statement && name.startsWith("execute")) {
      running = statement;
    }
    try {
      Object result = method.invoke(target, arguments);
      return result instanceof Statement statement && method.getReturnType() != Object.class
          ? lend(method.getReturnType(), (self, call, given) -> pass(self, statement, call, given))
          : result;
    } catch (InvocationTargetException e) {
      throw requireNonNullElse(e.getCause(), e);
    }
  }

  private void noteIf(boolean mayCommit) {
    if (mayCommit && mode == TransactionMode.WRITE) {
      progress.markPartlyStored();
    }
  }

  /**
   * Ends a try that has run out of time, since drivers ignore an interrupt. The cancel frees the
   * server's locks, and the abort ends the wait for a server that no longer answers.
   */
  private synchronized void abort() {
    // Once it is back in a pool, the connection may be another thread's.
    if (released) {
      return;
    }
    try {
      Statement statement = running;
      if (statement != null) {
        // A cancel opens a connection of its own, which may hang as well.
        DaemonThreads.start("cancel", () -> cancel(statement)).join(CANCEL_WAIT.toMillis());
      }
      connection.abort(Runnable::run);
    } catch (SQLException | InterruptedException | RuntimeException e) {
      LOG.debug("Cannot abort a connection: {}.", e.getClass().getName());
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException | RuntimeException e) {
      LOG.debug("Cannot cancel a statement: {}.", e.getClass().getName());
    }
  }

  private void release() throws SQLException {
    synchronized (this) {
      released = true;
    }
    connection.close();
  }

  /**
   * Never throws, since the outcome is settled and a failure here must not be taken for the call's.
   */
  @Override
  public void close() {
    try (AutoCloseable releasing = this::release) {
      // If this fails the rest is skipped, since turning auto-commit on would commit.
      if (!committed && !connection.getAutoCommit()) {
        connection.rollback();
      }
      if (restoreAutoCommit) {
        connection.setAutoCommit(true);
      }
      if (restoreWritable) {
        setReadOnly(false);
      }
    } catch (Exception e) {
      LOG.debug("Cannot tidy up a connection: {}.", e.getClass().getName());
    }
  }
}
