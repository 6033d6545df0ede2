package dev.penstock.server.internal.pool;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.penstock.controlplane.internal.jdbc.db.ConnectionPool;
import dev.penstock.controlplane.internal.jdbc.db.ConnectionPool.ConnectionSource;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import javax.sql.DataSource;

/**
 * Pools PostgreSQL connections with HikariCP. The store still opens each connection, so its checks
 * for PgBouncer apply, and HikariCP never sees the URL or the password.
 */
final class HikariConnectionPool implements ConnectionPool {
  /** HikariCP reports a failure to connect only when a wait ends, so each wait is short. */
  private static final Duration ONE_WAIT = Duration.ofMillis(500);

  private final HikariDataSource pool;
  private final Duration longestWait;

  HikariConnectionPool(String name, ConnectionSource source, int size, Duration longestWait) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("penstock-" + name);
    config.setDataSource(dataSource(source));
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    config.setConnectionTimeout(ONE_WAIT.toMillis());
    pool = new HikariDataSource(config);
    this.longestWait = longestWait;
  }

  /** Waits for a busy pool, but fails early with the driver's own error if it cannot connect. */
  @Override
  public Connection borrow() throws SQLException {
    long deadline = System.nanoTime() + longestWait.toNanos();
    while (deadline - System.nanoTime() > 0) {
      try {
        return pool.getConnection();
      } catch (SQLTransientConnectionException timeout) {
        if (timeout.getCause() instanceof SQLException failure) {
          throw failure;
        }
        if (timeout.getCause() instanceof PipelineException refusal) {
          throw refusal;
        }
      }
    }
    throw new StoreUnavailable("Cannot use the store: all of its connections stayed in use.");
  }

  @Override
  public void giveBack(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // HikariCP has taken it back all the same, and evicts it if it is broken.
    }
  }

  @Override
  public void dropIdle() {
    pool.getHikariPoolMXBean().softEvictConnections();
  }

  @Override
  public void close() {
    pool.close();
  }

  /** Implements the few methods that HikariCP calls. The login timeout is the store's to set. */
  private static DataSource dataSource(ConnectionSource source) {
    InvocationHandler calls =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "getConnection" -> source.open();
              case "getLoginTimeout" -> 0;
              case "setLoginTimeout" -> null;
              case "toString" -> "the store";
              default -> throw new UnsupportedOperationException(method.getName());
            };
    return (DataSource)
        Proxy.newProxyInstance(
            HikariConnectionPool.class.getClassLoader(), new Class<?>[] {DataSource.class}, calls);
  }
}
