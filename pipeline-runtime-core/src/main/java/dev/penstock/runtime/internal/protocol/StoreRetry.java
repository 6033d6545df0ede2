package dev.penstock.runtime.internal.protocol;

import java.time.Duration;
import java.util.function.Supplier;

/** Repeats store commands that got no answer, which every one of them allows. */
public final class StoreRetry {
  private static final long LONGEST_PAUSE_MILLIS = 2_000;

  private StoreRetry() {}

  /** Gives up after {@code limit}, but not before a second try. Interrupts are kept for later. */
  public static <T> T repeat(Duration limit, Supplier<T> command) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      for (int tries = 1; ; tries++) {
        // A pool or a driver may refuse to serve an interrupted thread.
        interrupted |= Thread.interrupted();
        try {
          return command.get();
        } catch (StoreUnavailable e) {
          if (tries > 1 && System.nanoTime() - start > limit.toNanos()) {
            throw e;
          }
          sleep(Duration.ofMillis(Math.min(10L << Math.min(tries, 10), LONGEST_PAUSE_MILLIS)));
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** For a command that no result depends on for long. */
  public static <T> T briefly(Supplier<T> command) {
    return repeat(Duration.ofSeconds(5), command);
  }

  /** Returns false, and keeps the flag, if the thread is interrupted. */
  public static boolean sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
