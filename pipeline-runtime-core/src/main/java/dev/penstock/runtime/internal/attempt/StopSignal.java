package dev.penstock.runtime.internal.attempt;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Tells the thread of one attempt to stop, by interrupting it, until the signal is closed. */
final class StopSignal {
  enum StopCause {
    CANCELLED("the run was cancelled"),
    LOST("the attempt lost its lease"),
    CUT_OFF("the store could not be reached for a whole lease"),
    TIMEOUT("the attempt timed out"),
    SHUTDOWN("the process was told to stop");

    private final String clause;

    StopCause(String clause) {
      this.clause = clause;
    }

    String clause() {
      return clause;
    }
  }

  private final Thread thread = Thread.currentThread();
  private final CountDownLatch requestedOrClosed = new CountDownLatch(1);
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable StopCause cause;

  /** Interrupts the job's thread. Only the first request counts. */
  synchronized void request(StopCause requested) {
    if (cause == null && closed.getCount() > 0) {
      cause = requested;
      thread.interrupt();
      requestedOrClosed.countDown();
    }
  }

  Optional<StopCause> cause() {
    return Optional.ofNullable(cause);
  }

  boolean isRequestedOrClosed() {
    return requestedOrClosed.getCount() == 0;
  }

  void throwIfRequested() {
    StopCause requested = cause;
    if (requested != null) {
      throw new CancellationException("Stopping, since " + requested.clause() + ".");
    }
  }

  /**
   * Ignores all later requests. Only the first caller gets true, and it must report the attempt.
   */
  synchronized boolean close() {
    boolean first = closed.getCount() > 0;
    closed.countDown();
    requestedOrClosed.countDown();
    return first;
  }

  boolean awaitRequestOrClose(Duration limit) throws InterruptedException {
    return requestedOrClosed.await(limit.toMillis(), MILLISECONDS);
  }

  boolean awaitClose(Duration limit) throws InterruptedException {
    return closed.await(limit.toMillis(), MILLISECONDS);
  }
}
