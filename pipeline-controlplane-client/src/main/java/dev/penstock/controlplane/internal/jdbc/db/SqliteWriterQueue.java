package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Queues one process's writers to SQLite, whose own waiters poll and can starve. */
final class SqliteWriterQueue {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private final ReentrantLock lock = new ReentrantLock(true);

  /** Keeps an interrupt for later. */
  <T> T take(String storeName, Supplier<T> write) {
    if (!acquire()) {
      throw new StoreUnavailable(
          "Cannot use the store " + storeName + ": another thread has kept it locked.");
    }
    try {
      return write.get();
    } finally {
      lock.unlock();
    }
  }

  private boolean acquire() {
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return lock.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
