package dev.penstock.boundary;

import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Future;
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

  void start(Duration limit) {
    alarm = DaemonThreads.after(limit, this::expire);
    enclosing = RUNNING.get();
    RUNNING.set(this);
  }

  boolean hasExpired() {
    return expired;
  }

  /** For a wait that no interrupt ends, such as a read from a socket. It gets its own thread. */
  synchronized void onExpiry(Runnable action) {
    unblock = action;
  }

  /** Called on the try's thread. No interrupt of ours is left set, and none comes later. */
  synchronized void stop() {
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

  /** A timer within this one has cleared the thread's one flag, which both may have set. */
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
