package dev.penstock.testkit.simulation;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;

/**
 * Keeps connections open, with their prepared statements. Without it, most of a history's time
 * would go into connecting to PostgreSQL and compiling SQLite's statements.
 */
final class SimulationConnectionPool implements AutoCloseable {
  private record Kept(Connection connection, Map<String, PreparedStatement> statements) {}

  private final String url;
  private final Deque<Kept> idle = new ConcurrentLinkedDeque<>();

  SimulationConnectionPool(String url) {
    this.url = url;
  }

  DataSource dataSource() {
    return proxy(
        DataSource.class,
        (proxy, method, arguments) ->
            switch (method.getName()) {
              case "getConnection" -> lend();
              case "hashCode" -> System.identityHashCode(proxy);
              case "equals" -> proxy == arguments[0];
              default -> throw new UnsupportedOperationException(method.getName());
            });
  }

  /** Closes the connections that are not lent. The pool can be used again. */
  @Override
  public void close() throws SQLException {
    for (Kept kept = idle.poll(); kept != null; kept = idle.poll()) {
      kept.connection().close();
    }
  }

  private Connection lend() throws SQLException {
    Kept found = idle.poll();
    Kept kept = found == null ? new Kept(DriverManager.getConnection(url), new HashMap<>()) : found;
    AtomicBoolean returned = new AtomicBoolean();
    return proxy(
        Connection.class,
        (proxy, method, arguments) -> {
          // PostgreSQL's driver keeps statements prepared by itself.
          if (method.getName().equals("prepareStatement")
              && arguments.length == 1
              && url.startsWith("jdbc:sqlite:")) {
            return prepare(kept, (String) arguments[0]);
          }
          if (!method.getName().equals("close")) {
            return MortalWorker.call(kept.connection(), method, arguments);
          }
          if (!returned.getAndSet(true) && !kept.connection().isClosed()) {
            if (!kept.connection().getAutoCommit()) {
              kept.connection().rollback();
              kept.connection().setAutoCommit(true);
            }
            idle.push(kept);
          }
          return null;
        });
  }

  private static PreparedStatement prepare(Kept kept, String sql) throws SQLException {
    PreparedStatement found = kept.statements().remove(sql);
    PreparedStatement statement = found == null ? kept.connection().prepareStatement(sql) : found;
    return proxy(
        PreparedStatement.class,
        (proxy, method, arguments) -> {
          if (!method.getName().equals("close")) {
            return MortalWorker.call(statement, method, arguments);
          }
          if (!statement.isClosed()) {
            statement.clearBatch();
            kept.statements().put(sql, statement);
          }
          return null;
        });
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            SimulationConnectionPool.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
