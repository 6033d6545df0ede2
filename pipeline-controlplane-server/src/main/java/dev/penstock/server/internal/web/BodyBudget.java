package dev.penstock.server.internal.web;

import java.util.concurrent.atomic.AtomicLong;

/** Limits the total size of the large request bodies in memory, to protect the heap. */
final class BodyBudget {
  /** Bodies up to this size are not counted, so heartbeats never meet the limit. */
  private static final int FREE = 256 << 10;

  /** A body takes several times its size once it is parsed and written again. */
  private final long total = Runtime.getRuntime().maxMemory() / 12;

  private final AtomicLong taken = new AtomicLong();

  BodyReservation reserve() {
    return new BodyReservation();
  }

  /** The part of the budget that one request holds. */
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

    void release() {
      taken.addAndGet(-held);
      held = 0;
    }
  }
}
