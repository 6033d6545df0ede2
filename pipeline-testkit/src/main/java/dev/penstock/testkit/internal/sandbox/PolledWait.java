package dev.penstock.testkit.internal.sandbox;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a condition, and fails the test if it has not come true in time. */
public final class PolledWait {
  private PolledWait() {}

  /** Waits for up to 90 seconds. */
  public static void until(String what, BooleanSupplier condition) {
    until(what, Duration.ofSeconds(90), Duration.ofMillis(10), condition);
  }

  public static void until(String what, Duration limit, Duration pause, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        throw new AssertionError("Gave up waiting until " + what);
      }
      // Parking returns at once for a thread that is interrupted, which would spin.
      boolean interrupted = Thread.interrupted();
      LockSupport.parkNanos(pause.toNanos());
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
