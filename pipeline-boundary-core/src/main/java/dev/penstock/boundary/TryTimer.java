package dev.penstock.boundary;

import dev.penstock.runtime.internal.run.Daemons;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Interrupts the thread of a try that outlasts its time, and takes the interrupt back afterwards.
 */
final class TryTimer {
  private final Thread thread = Thread.currentThread();

  private @Nullable Future<?> alarm;
  private @Nullable Runnable unblock;
  private boolean stopped;
  private boolean interrupted;
  private volatile boolean expired;

  void start(Duration limit) {
    alarm = Daemons.after(limit, this::expire);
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
    if (interrupted) {
      Thread.interrupted();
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
      Daemons.start("unblock", unblock);
    }
  }
}
