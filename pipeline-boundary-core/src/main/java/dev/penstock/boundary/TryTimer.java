package dev.penstock.boundary;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.failure.CauseChain;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Interrupts the thread of a try that outlasts its time, and takes the interrupt back afterwards.
 */
final class TryTimer {
  private static final ThreadLocal<@Nullable TryTimer> RUNNING = new ThreadLocal<>();

  private final Thread thread = Thread.currentThread();

  private @Nullable TryTimer enclosing;
  private @Nullable Future<?> alarm;
  private @Nullable Runnable unblock;
  private boolean stopped;
  private boolean interrupted;
  private volatile boolean expired;

  /**
   * Runs one try on this thread, and throws the {@code overdue} failure if its time ran out.
   *
   * @param runStopped whether the run has been told to stop
   * @param isWhole whether the work is known to have ended in time, so that its result counts
   */
  <T extends @Nullable Object> T run(
      Duration limit,
      Callable<T> work,
      BooleanSupplier runStopped,
      BooleanSupplier isWhole,
      Supplier<JobFailure> overdue)
      throws Exception {
    start(limit);
    T result;
    try {
      try {
        result = work.call();
      } finally {
        stop();
        // The run's own interrupt may have come while ours was set, and been cleared with it.
        if (expired && runStopped.getAsBoolean()) {
          thread.interrupt();
        }
      }
    } catch (Exception e) {
      if (!expired || hasCutShortAWrite(e)) {
        throw e;
      }
      JobFailure failure = overdue.get();
      failure.setStackTrace(e.getStackTrace());
      throw failure;
    }
    // Work that returns when it is interrupted may return only a part of its result.
    if (expired && !isWhole.getAsBoolean()) {
      throw overdue.get();
    }
    return result;
  }

  /**
   * The interrupt also ends a write that is nested in the try, whose unknown outcome must be kept.
   */
  private static boolean hasCutShortAWrite(Exception e) {
    return CauseChain.of(e).stream()
        .anyMatch(
            cause ->
                cause instanceof BoundaryFailure inner
                    && inner.failureClass() == FailureClass.OUTCOME_UNKNOWN
                    && !inner.isRetryable());
  }

  private void start(Duration limit) {
    alarm = DaemonThreads.after(limit, this::expire);
    enclosing = RUNNING.get();
    RUNNING.set(this);
  }

  boolean hasExpired() {
    return expired;
  }

  /**
   * Sets what ends a wait that ignores interrupts, such as a read from a socket. The action gets
   * its own thread.
   */
  synchronized void onExpiry(Runnable action) {
    unblock = action;
  }

  /**
   * Stops the timer, on the try's thread. No interrupt of ours is left set, and none comes later.
   */
  private synchronized void stop() {
    stopped = true;
    if (alarm != null) {
      alarm.cancel(false);
    }
    if (enclosing == null) {
      RUNNING.remove();
    } else {
      RUNNING.set(enclosing);
    }
    if (interrupted) {
      Thread.interrupted();
      for (TryTimer outer = enclosing; outer != null; outer = outer.enclosing) {
        outer.repeatInterrupt();
      }
    }
  }

  /**
   * Interrupts the thread again if this timer has expired, since a nested timer has cleared the
   * flag that they share.
   */
  private synchronized void repeatInterrupt() {
    if (expired) {
      interrupted = true;
      thread.interrupt();
    }
  }

  private synchronized void expire() {
    if (stopped) {
      return;
    }
    expired = true;
    // An interrupt that is set already is the host's, and must outlast the try.
    interrupted = !thread.isInterrupted();
    thread.interrupt();
    if (unblock != null) {
      DaemonThreads.start("unblock", unblock);
    }
  }
}
