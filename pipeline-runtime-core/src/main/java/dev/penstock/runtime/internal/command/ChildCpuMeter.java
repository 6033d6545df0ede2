package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.internal.worker.ProcessTable;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Measures the CPU time of a child process and its descendants, on Linux. While the child runs, its
 * time is sampled. When it ends, the system adds its exact time to a sum for all our children, from
 * which the meter takes its part. Thread-safe.
 */
final class ChildCpuMeter {
  /** How much of the system's sum has been given out. It is guarded by this class. */
  private static long claimedMillis;

  private final ProcessTable processes;
  private long sumAtSample;
  private long sampledAt = System.nanoTime();
  private long millis;
  private boolean settled;

  /** Must be made before the child starts. */
  ChildCpuMeter(ProcessTable processes) {
    this.processes = processes;
    sumAtSample = processes.cpuOfEndedChildren().toMillis();
  }

  synchronized void sample(ProcessHandle child) {
    long sum = processes.cpuOfEndedChildren().toMillis();
    long used = processes.cpuOfFamily(child).toMillis();
    if (child.isAlive()) {
      sumAtSample = sum;
      sampledAt = System.nanoTime();
      millis = Math.max(millis, used);
    }
  }

  /** Takes the child's part of the sum, once it has ended. Safe to repeat. */
  synchronized void settle() {
    if (!settled) {
      settled = true;
      // Another child may have ended in the same moment. This one cannot have used more than every
      // core since its sample.
      long most =
          millis
              + Runtime.getRuntime().availableProcessors()
                  * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - sampledAt);
      millis = Math.max(millis, claim(processes, sumAtSample, most));
    }
  }

  synchronized Duration used() {
    return Duration.ofMillis(millis);
  }

  private static synchronized long claim(ProcessTable processes, long notBefore, long most) {
    long from = Math.max(claimedMillis, notBefore);
    long part = Math.max(0, Math.min(most, processes.cpuOfEndedChildren().toMillis() - from));
    claimedMillis = from + part;
    return part;
  }
}
