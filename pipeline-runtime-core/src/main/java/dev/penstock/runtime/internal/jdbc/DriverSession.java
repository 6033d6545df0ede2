package dev.penstock.runtime.internal.jdbc;

import dev.penstock.runtime.internal.plugin.ServiceLookup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;

/** The PostgreSQL driver's own connection. The job brings that driver, so it is called by name. */
record DriverSession(Class<?> type, Object physical) {
  /** Unwraps a connection. Empty if it belongs to any other driver. */
  static Optional<DriverSession> of(Connection connection) throws SQLException {
    if (!"PostgreSQL".equals(connection.getMetaData().getDatabaseProductName())) {
      return Optional.empty();
    }
    for (ClassLoader loader :
        Arrays.asList(connection.getClass().getClassLoader(), ServiceLookup.classLoader())) {
      try {
        Class<?> type = Class.forName("org.postgresql.PGConnection", false, loader);
        if (connection.isWrapperFor(type)) {
          return Optional.of(new DriverSession(type, connection.unwrap(type)));
        }
      } catch (ClassNotFoundException e) {
        // The next loader may have it.
      }
    }
    return Optional.empty();
  }

  /** The id of the server's process, as it was announced at login. */
  int processId() throws SQLException {
    try {
      return (Integer) type.getMethod("getBackendPID").invoke(physical);
    } catch (ReflectiveOperationException e) {
      throw unusable(e);
    }
  }

  /** Sets the threshold and returns the earlier one. At 0 the driver names no statement. */
  int replacePrepareThreshold(int threshold) throws SQLException {
    try {
      int before = (Integer) type.getMethod("getPrepareThreshold").invoke(physical);
      type.getMethod("setPrepareThreshold", int.class).invoke(physical, threshold);
      return before;
    } catch (ReflectiveOperationException e) {
      throw unusable(e);
    }
  }

  private static SQLException unusable(ReflectiveOperationException e) {
    return new SQLException("its PostgreSQL driver is too old. Upgrade it.", "0A000", e);
  }
}
