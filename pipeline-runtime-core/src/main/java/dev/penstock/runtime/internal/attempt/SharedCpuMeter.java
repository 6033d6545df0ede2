package dev.penstock.runtime.internal.attempt;

import java.time.Duration;

/**
 * Measures an attempt's share of this JVM's CPU time. A job may use any number of threads, so the
 * time is that of the whole process, divided equally among the attempts that run in it at once.
 * Thread-safe.
 */
final class SharedCpuMeter implements AutoCloseable {
  private static final Object LOCK = new Object();
  private static int open;
  private static long processNanos;

  /** The time that an attempt would have got, had it been open for the whole life of the JVM. */
  private static long shareNanos;

  private final long start;
  private long end = -1;

  SharedCpuMeter() {
    synchronized (LOCK) {
      start = advance();
      open++;
    }
  }

  Duration used() {
    synchronized (LOCK) {
      return Duration.ofNanos((end < 0 ? advance() : end) - start);
    }
  }

  @Override
  public void close() {
    synchronized (LOCK) {
      if (end < 0) {
        end = advance();
        open--;
      }
    }
  }

  private static long advance() {
    long now =
        ProcessHandle.current()
            .info()
            .totalCpuDuration()
            .map(Duration::toNanos)
            .orElse(processNanos);
    shareNanos += open == 0 ? 0 : (now - processNanos) / open;
    processNanos = now;
    return shareNanos;
  }
}
