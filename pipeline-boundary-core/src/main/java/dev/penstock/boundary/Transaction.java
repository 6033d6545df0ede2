package dev.penstock.boundary;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One try of a JDBC call, on a connection that it owns. */
final class Transaction implements AutoCloseable {
  enum Mode {
    READ,
    /** Not read-only, so that it can take a lock to wait for a commit that is under way. */
    PROBE,
    WRITE
  }

  private static final Logger LOG = LoggerFactory.getLogger(Boundary.class);

  private final Connection connection;
  private final Mode mode;
  private final Progress progress;

  private boolean postgres;
  private boolean restoreAutoCommit;
  private boolean restoreWritable;
  private boolean committed;
  private @Nullable Exception failedCommit;

  Transaction(Connection connection, Mode mode, Progress progress) {
    this.connection = connection;
    this.mode = mode;
    this.progress = progress;
  }

  <T extends @Nullable Object> T run(JdbcBoundary.Work<T> work) throws Exception {
    begin();
    progress.enter(Phase.EXECUTE);
    T result = work.run(lend());
    commit();
    committed = true;
    return result;
  }

  /** Empty text for a driver that does not say. */
  String url() throws SQLException {
    return requireNonNullElse(connection.getMetaData().getURL(), "");
  }

  private void begin() throws SQLException {
    String product = connection.getMetaData().getDatabaseProductName();
    postgres = "PostgreSQL".equals(product);
    // SQLite fixes this when it opens the file.
    if (mode == Mode.READ && !"SQLite".equals(product) && !connection.isReadOnly()) {
      connection.setReadOnly(true);
      restoreWritable = true;
    }
    if (connection.getAutoCommit()) {
      connection.setAutoCommit(false);
      restoreAutoCommit = true;
    }
  }

  private void commit() throws Exception {
    // The work may have swallowed it, and a second commit would then seem to succeed.
    if (failedCommit != null) {
      throw failedCommit;
    }
    try {
      if (mode == Mode.WRITE) {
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

  private Connection lend() {
    return (Connection)
        Proxy.newProxyInstance(
            Transaction.class.getClassLoader(), new Class<?>[] {Connection.class}, this::intercept);
  }

  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  private @Nullable Object intercept(Object proxy, Method method, Object[] arguments)
      throws Throwable {
    switch (method.getName()) {
      case "equals" -> {
        return proxy == arguments[0];
      }
      case "close" -> {
        // Libraries close what they are handed, but the commit is still to come.
      }
      case "commit" -> {
        commit();
        if (mode == Mode.WRITE) {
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
        try {
          return method.invoke(connection, arguments);
        } catch (InvocationTargetException e) {
          throw requireNonNullElse(e.getCause(), e);
        }
      }
    }
    return null;
  }

  /** Never throws: the outcome is settled, and a failure here must not pass for the call's. */
  @Override
  public void close() {
    try (Connection closing = connection) {
      // If this fails the rest is skipped, since turning auto-commit on would commit.
      if (!committed && !connection.getAutoCommit()) {
        connection.rollback();
      }
      if (restoreAutoCommit) {
        connection.setAutoCommit(true);
      }
      if (restoreWritable) {
        connection.setReadOnly(false);
      }
    } catch (SQLException | RuntimeException e) {
      LOG.debug("Cannot tidy up a connection: {}.", e.getClass().getName());
    }
  }
}
