package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * The least that a job needs of a pool. A job cannot be given HikariCP, because Spark's old copy of
 * it would shadow ours.
 */
final class LocalConnectionPool implements ConnectionPool {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

  private final ConnectionSource source;
  private final boolean keepsIdle;
  private final Semaphore permits;
  private final Deque<Connection> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  /**
   * Lends at most {@code size} connections at a time.
   *
   * @param keepsIdle false if the source is the caller's own pool
   */
  LocalConnectionPool(ConnectionSource source, boolean keepsIdle, int size) {
    this.source = source;
    this.keepsIdle = keepsIdle;
    permits = new Semaphore(size, true);
  }

  @Override
  public Connection borrow() throws SQLException {
    if (closed) {
      throw PipelineException.invalid("Cannot use the store: it has been closed.");
    }
    if (!acquire()) {
      throw new StoreUnavailable("Cannot use the store: all of its connections stayed in use.");
    }
    try {
      Connection kept = idle.poll();
      return kept == null ? source.open() : kept;
    } catch (SQLException | RuntimeException e) {
      permits.release();
      throw e;
    }
  }

  @Override
  public void giveBack(Connection connection) {
    try {
      if (keepsIdle && !connection.isClosed()) {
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
  public void dropIdle() {
    for (Connection kept = idle.poll(); kept != null; kept = idle.poll()) {
      discard(kept);
    }
  }

  @Override
  public void close() {
    closed = true;
    dropIdle();
  }

  static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // It was broken, and is gone either way.
    }
  }

  /**
   * An interrupt ends the wait. One that came before it does not, since a job that was told to stop
   * must still record that it has.
   */
  private boolean acquire() {
    boolean interrupted = Thread.interrupted();
    try {
      return permits.tryAcquire(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
