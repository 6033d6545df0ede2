package dev.penstock.runtime.internal.protocol;

import java.time.Duration;
import java.util.function.Supplier;

/** Repeats a call to the store that got no answer. Every call is safe to repeat. */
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

  /** Repeats for a few seconds, for a call whose failure loses no work. */
  public static <T> T briefly(Supplier<T> command) {
    return repeat(Duration.ofSeconds(5), command);
  }

  /** Sleeps. If the thread is interrupted, returns false and leaves its flag set. */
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
