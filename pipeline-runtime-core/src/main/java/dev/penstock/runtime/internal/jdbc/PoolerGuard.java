package dev.penstock.runtime.internal.jdbc;

import dev.penstock.runtime.internal.failure.CauseChain;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import javax.sql.DataSource;

/**
 * Opens connections to one database that also work through a pooler such as PgBouncer, where each
 * transaction may run in another session. A direct connection is left as it is, since its named
 * statements save the server from planning each one again.
 */
public final class PoolerGuard {
  private static final String PROTOCOL_VIOLATION = "08P01";

  private final Map<Object, Boolean> throughPooler =
      Collections.synchronizedMap(new WeakHashMap<>());
  private volatile boolean refusesSettings;

  /** Opens a connection of our own. */
  public Connection connect(Driver driver, PostgresUrl url) throws SQLException {
    boolean bare = refusesSettings;
    Connection connection;
    try {
      connection =
          bare
              ? driver.connect(url.address(), url.withoutSettings())
              : driver.connect(url.addressWithSchema(), url.properties());
    } catch (SQLException e) {
      if (bare || !says(e, "unsupported startup parameter")) {
        throw translate(e);
      }
      refusesSettings = true;
      return connect(driver, url);
    }
    return guard(connection, Optional.of(url), bare);
  }

  /** Borrows from the caller's pool, which may be of any database. */
  public Connection borrow(DataSource pool) throws SQLException {
    Connection connection;
    try {
      connection = pool.getConnection();
    } catch (SQLException e) {
      throw translate(e);
    }
    return guard(connection, Optional.empty(), false);
  }

  /**
   * Gives a refused login the SQLSTATE that PostgreSQL would. PgBouncer reports every failure with
   * the state of a broken connection, which would be tried again.
   */
  public static SQLException translate(SQLException e) {
    if (says(e, "authentication failed") || says(e, "no such user") || says(e, "login rejected")) {
      return new SQLException("The pooler refused the login.", "28000");
    }
    if (says(e, "no such database")) {
      return new SQLException("The pooler has no such database.", "3D000");
    }
    return says(e, "unsupported startup parameter")
        ? new SQLException(
            "its pooler takes no currentSchema or options at login. Set them with ALTER ROLE, or give Penstock the URL.",
            "0A000")
        : e;
  }

  private Connection guard(Connection connection, Optional<PostgresUrl> url, boolean knownPooler)
      throws SQLException {
    try {
      Optional<DriverSession> session = DriverSession.of(connection);
      return session.isPresent() && (knownPooler || isThroughPooler(connection, session.get()))
          ? PoolerConnectionProxy.around(connection, session.get(), url)
          : connection;
    } catch (SQLException | RuntimeException e) {
      try (connection) {
        throw e;
      }
    }
  }

  /** A pooler makes up the process id that it gives at login, since no one process is behind it. */
  private boolean isThroughPooler(Connection connection, DriverSession session)
      throws SQLException {
    Boolean known = throughPooler.get(session.physical());
    if (known != null) {
      return known;
    }
    int threshold = session.replacePrepareThreshold(0);
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT pg_catalog.pg_backend_pid()")) {
      boolean differs = row.next() && row.getInt(1) != session.processId();
      if (!connection.getAutoCommit()) {
        connection.rollback();
      }
      throughPooler.put(session.physical(), differs);
      return differs;
    } finally {
      session.replacePrepareThreshold(threshold);
    }
  }

  private static boolean says(SQLException e, String words) {
    return CauseChain.of(e).stream()
        .anyMatch(
            cause ->
                cause instanceof SQLException sql
                    && PROTOCOL_VIOLATION.equals(sql.getSQLState())
                    && String.valueOf(sql.getMessage()).contains(words));
  }
}
