package dev.penstock.server.internal.web;

/** A token bucket: it allows a first burst, and then a steady rate. It is thread-safe. */
final class RateLimiter {
  private final double perNano;
  private final double size;
  private double level;
  private long filledAt = System.nanoTime();

  RateLimiter(double perSecond, double size) {
    this.perNano = perSecond / 1e9;
    this.size = size;
    level = size;
  }

  synchronized boolean take() {
    long now = System.nanoTime();
    level = Math.min(size, level + (now - filledAt) * perNano);
    filledAt = now;
    if (level < 1) {
      return false;
    }
    level--;
    return true;
  }
}
