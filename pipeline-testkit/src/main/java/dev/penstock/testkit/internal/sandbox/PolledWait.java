package dev.penstock.testkit.internal.sandbox;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a condition, and fails the test if it has not come true after 90 seconds. */
public final class PolledWait {
  private PolledWait() {}

  public static void until(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > Duration.ofSeconds(90).toNanos()) {
        throw new AssertionError("Gave up waiting until " + what);
      }
      // Parking returns at once for a thread that is interrupted, which would spin.
      boolean interrupted = Thread.interrupted();
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
