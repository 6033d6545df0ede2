package dev.penstock.controlplane.internal.jdbc.db;

import java.sql.Connection;
import java.sql.SQLException;

/** Lends the store its connections. Thread-safe. */
public interface ConnectionPool extends AutoCloseable {
  /** Opens a new connection, ready for the store. */
  interface ConnectionSource {
    Connection open() throws SQLException;
  }

  Connection borrow() throws SQLException;

  /** Takes a connection back, also one that its borrower has closed because it broke. */
  void giveBack(Connection connection);

  /** Closes the idle connections, which are suspect once another has broken. */
  void dropIdle();

  @Override
  void close();
}
