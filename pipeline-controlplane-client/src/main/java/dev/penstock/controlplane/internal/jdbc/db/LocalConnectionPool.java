package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** Lends connections: the caller's from its pool, or a few of our own that are kept open. */
final class LocalConnectionPool implements AutoCloseable {
  private static final int MAX_OWN = 8;

  interface Source {
    Connection open() throws SQLException;
  }

  /** A connection until it is given back. */
  record Loan(Connection connection, LocalConnectionPool lender) implements AutoCloseable {
    @Override
    public void close() {
      lender.takeBack(connection);
    }
  }

  private final Source source;
  private final boolean own;
  private final Semaphore permits;
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  private LocalConnectionPool(Source source, boolean own, int size) {
    this.source = source;
    this.own = own;
    permits = new Semaphore(size, true);
  }

  static LocalConnectionPool own(Source source) {
    return new LocalConnectionPool(source, true, MAX_OWN);
  }

  static LocalConnectionPool pooled(Source source) {
    return new LocalConnectionPool(source, false, Integer.MAX_VALUE);
  }

  /** Others from the same source. */
  LocalConnectionPool more(int size) {
    return new LocalConnectionPool(source, own, size);
  }

  /** Loads a driver by name, since DriverManager misses those in a job's own class loader. */
  static Driver driver(String className, String artifact) {
    for (ClassLoader loader :
        List.of(ServiceLookup.classLoader(), LocalConnectionPool.class.getClassLoader())) {
      try {
        return Class.forName(className, true, loader)
            .asSubclass(Driver.class)
            .getConstructor()
            .newInstance();
      } catch (ReflectiveOperationException e) {
        // The next loader may have it.
      }
    }
    throw PipelineException.invalid(
        "Cannot open the store: its JDBC driver is not on the classpath. Add " + artifact + ".");
  }

  Loan borrow() throws SQLException {
    if (closed) {
      throw PipelineException.invalid("Cannot use the store: it has been closed.");
    }
    permits.acquireUninterruptibly();
    try {
      Connection kept = idle.poll();
      return new Loan(kept == null ? source.open() : kept, this);
    } catch (SQLException | RuntimeException e) {
      permits.release();
      throw e;
    }
  }

  /** Keeps one of our own for the next caller, unless its borrower has discarded it. */
  private void takeBack(Connection connection) {
    try {
      if (own && !connection.isClosed()) {
        idle.push(connection);
      } else {
        discard(connection);
      }
    } catch (SQLException e) {
      discard(connection);
    }
    permits.release();
    if (closed) {
      dropIdle();
    }
  }

  @Override
  public void close() {
    closed = true;
    dropIdle();
  }

  /** Where one connection has broken, those that were idle beside it are suspect too. */
  void dropIdle() {
    for (Connection kept = idle.poll(); kept != null; kept = idle.poll()) {
      discard(kept);
    }
  }

  static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // It was broken, and is gone either way.
    }
  }
}
