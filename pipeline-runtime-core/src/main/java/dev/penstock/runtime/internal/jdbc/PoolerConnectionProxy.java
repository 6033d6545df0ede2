package dev.penstock.runtime.internal.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connection through a pooler, which keeps no session state between transactions. It uses no
 * named statements, and starts each transaction by applying the settings of its URL.
 */
final class PoolerConnectionProxy {
  private static final Set<String> NEED_SETTINGS =
      Set.of("setSavepoint", "unwrap", "getSchema", "getParameterMetaData");

  private final Connection connection;
  private final DriverSession session;
  private final Optional<PostgresUrl> url;
  private final String settings;
  private final int threshold;
  private boolean isSetUp;

  private PoolerConnectionProxy(
      Connection connection, DriverSession session, Optional<PostgresUrl> url) throws SQLException {
    this.connection = connection;
    this.session = session;
    this.url = url;
    settings = url.map(PostgresUrl::localSettings).orElse("");
    threshold = session.replacePrepareThreshold(0);
  }

  static Connection around(Connection connection, DriverSession session, Optional<PostgresUrl> url)
      throws SQLException {
    return new PoolerConnectionProxy(connection, session, url).wrap(Connection.class, connection);
  }

  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  private <T> T wrap(Class<T> type, Object target) {
    return type.cast(
        Proxy.newProxyInstance(
            PoolerConnectionProxy.class.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) ->
                method.getName().equals("equals")
                    ? proxy == arguments[0]
                    : call(target, method, arguments)));
  }

  private @Nullable Object call(Object target, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.startsWith("execute")
        || NEED_SETTINGS.contains(name)
        || (name.equals("getMetaData") && target instanceof Statement)) {
      setUp();
    } else if (name.equals("commit")
        || name.equals("setAutoCommit")
        || (name.equals("rollback") && method.getParameterCount() == 0)) {
      isSetUp = false;
    } else if (name.equals("close") && target instanceof Connection && !connection.isClosed()) {
      session.replacePrepareThreshold(threshold);
    } else if (name.equals("getURL") && target instanceof DatabaseMetaData && url.isPresent()) {
      return url.get().addressWithSchema();
    }
    try {
      Object result = method.invoke(target, arguments);
      return (result instanceof Statement || result instanceof DatabaseMetaData)
              && !name.equals("unwrap")
          ? wrap(method.getReturnType(), result)
          : result;
    } catch (InvocationTargetException e) {
      throw requireNonNullElse(e.getCause(), e);
    }
  }

  private void setUp() throws SQLException {
    if (!isSetUp && !settings.isEmpty() && !connection.getAutoCommit()) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(settings);
      }
      isSetUp = true;
    }
  }
}
