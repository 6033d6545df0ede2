package dev.penstock.server.internal.web;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the bytes of large requests that are in memory together, so that they cannot fill the
 * heap.
 */
final class BodyBudget {
  /** Heartbeats and most other calls stay within this, and so never meet the bound. */
  private static final int FREE = 256 << 10;

  /** Parsed and written again, a body takes some times its size. */
  private final long total = Runtime.getRuntime().maxMemory() / 12;

  private final AtomicLong taken = new AtomicLong();

  BodyReservation reserve() {
    return new BodyReservation();
  }

  /** What one request has read. */
  final class BodyReservation {
    private long read;
    private long held;

    void take(int bytes) {
      read += bytes;
      if (read <= FREE) {
        return;
      }
      held += bytes;
      if (taken.addAndGet(bytes) > total) {
        throw held > total
            ? new HttpRefusal(
                413,
                "Cannot read that request: it is too large for the server's heap. Give the server more memory.")
            : new HttpRefusal(
                503, "Cannot read that request now: the server has too many large ones.");
      }
    }

    void giveBack() {
      taken.addAndGet(-held);
      held = 0;
    }
  }
}
