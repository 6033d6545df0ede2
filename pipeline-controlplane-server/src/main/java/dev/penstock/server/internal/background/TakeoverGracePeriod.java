package dev.penstock.server.internal.background;

import dev.penstock.controlplane.internal.calls.GreetingCalls;
import dev.penstock.controlplane.internal.http.HttpStore;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import java.time.Duration;
import java.util.Optional;

/**
 * Holds back takeovers until the server has reached its store for a while. After an outage, leases
 * have expired through no fault of their workers, so each worker first gets time to renew.
 */
public final class TakeoverGracePeriod {
  /** This exceeds a client's pause between retries plus its pause between heartbeats. */
  public static final Duration GRACE = Duration.ofSeconds(20);

  /** A longer gap between probes means that the store or this process has stalled. */
  private static final Duration LONGEST_GAP = Duration.ofSeconds(5);

  private record StoreContact(long since, long latest) {
    boolean isRecent() {
      return System.nanoTime() - latest < LONGEST_GAP.toNanos();
    }
  }

  private final Duration grace;
  private volatile Optional<StoreContact> contact = Optional.empty();

  public TakeoverGracePeriod(Duration grace) {
    this.grace = grace;
  }

  /** Returns a view of the store that takes over no run during the grace period. */
  public JdbcStore over(JdbcStore store) {
    return store.takingOverWhile(this::hasElapsed);
  }

  /** Checks that the store answers. One thread calls this about once a second. */
  void probe(JdbcStore store) {
    try {
      GreetingCalls.ServerGreeting unused =
          store.greeting().hello(Optional.empty(), HttpStore.FORMAT);
    } catch (RuntimeException e) {
      contact = Optional.empty();
      throw e;
    }
    long now = System.nanoTime();
    contact =
        Optional.of(
            new StoreContact(
                contact.filter(StoreContact::isRecent).map(StoreContact::since).orElse(now), now));
  }

  private boolean hasElapsed() {
    return contact
        .filter(StoreContact::isRecent)
        .filter(known -> known.latest() - known.since() >= grace.toNanos())
        .isPresent();
  }
}
