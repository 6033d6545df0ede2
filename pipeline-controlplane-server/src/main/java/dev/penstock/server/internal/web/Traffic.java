package dev.penstock.server.internal.web;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts the requests that one server has answered. Thread-safe. */
public final class Traffic {
  private final AtomicInteger underWay = new AtomicInteger();
  private final Map<Kind, Total> totals = new ConcurrentHashMap<>();

  /** The route is its pattern, so there are only so many kinds. */
  public record Kind(String method, String route, int status) {}

  /** How many there were, and how long they took together. */
  public record Total(long count, long nanos) {}

  public Map<Kind, Total> totals() {
    return Map.copyOf(totals);
  }

  public int underWay() {
    return underWay.get();
  }

  long begin() {
    underWay.incrementAndGet();
    return System.nanoTime();
  }

  void end(HttpRoute route, int status, long start) {
    underWay.decrementAndGet();
    totals.merge(
        new Kind(route.method().name(), route.path(), status),
        new Total(1, System.nanoTime() - start),
        (one, other) -> new Total(one.count() + other.count(), one.nanos() + other.nanos()));
  }
}
