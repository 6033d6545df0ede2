package dev.penstock.flink.crash;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits on conditions, for long enough that a cold JVM on a busy machine meets them. */
final class Patience {
  private static final Duration LONGEST = Duration.ofMinutes(5);

  private Patience() {}

  static void await(String what, Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      if (System.nanoTime() - start > LONGEST.toNanos()) {
        throw new AssertionError("Waited in vain until " + what + ".");
      }
      Thread.sleep(250);
    }
  }
}
