package dev.penstock.boundary;

import dev.penstock.runtime.internal.text.SafeText;
import java.time.Duration;

/** Stops calls to a system that keeps failing, and lets one through after each rest. */
final class CircuitBreaker {
  private final int limit;
  private final Duration rest;

  // Volatile, so that calls to a healthy system take no lock.
  private volatile int failedInARow;
  private long restingSince;

  CircuitBreaker(int limit, Duration rest) {
    this.limit = limit;
    this.rest = rest;
  }

  CircuitBreaker fresh() {
    return new CircuitBreaker(limit, rest);
  }

  boolean admits(long now) {
    return failedInARow < limit || admitsTrial(now);
  }

  void answered() {
    if (failedInARow != 0) {
      synchronized (this) {
        failedInARow = 0;
      }
    }
  }

  synchronized void failed(long now) {
    restingSince = now;
    failedInARow = Math.min(limit - 1, failedInARow) + 1;
  }

  String refusal() {
    return "%s in a row failed, so it is left alone for %s"
        .formatted(SafeText.count(limit, "call"), SafeText.duration(rest));
  }

  private synchronized boolean admitsTrial(long now) {
    if (now - restingSince < rest.toNanos()) {
      return false;
    }
    restingSince = now;
    return true;
  }
}
