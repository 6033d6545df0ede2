package dev.penstock.boundary;

import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.attempt.TestHarness;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The clock and the sleep of a boundary, which tests replace. */
interface TimeSource {
  TimeSource SYSTEM =
      new TimeSource() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public boolean sleep(Duration time, @Nullable RunServices run) throws InterruptedException {
          if (run != null) {
            return run.sleep(time);
          }
          Thread.sleep(time.toMillis());
          return true;
        }
      };

  /** A source in which every pause passes at once. */
  static TimeSource skipping(TestHarness harness) {
    return new TimeSource() {
      @Override
      public long nanos() {
        return System.nanoTime() + harness.skipped().toNanos();
      }

      @Override
      public boolean sleep(Duration time, @Nullable RunServices run) throws InterruptedException {
        harness.skip(time);
        return SYSTEM.sleep(Duration.ZERO, run);
      }
    };
  }

  long nanos();

  /** Returns false as soon as the run is stopped. */
  boolean sleep(Duration time, @Nullable RunServices run) throws InterruptedException;
}
