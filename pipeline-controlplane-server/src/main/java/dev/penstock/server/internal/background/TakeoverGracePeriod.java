package dev.penstock.server.internal.background;

import dev.penstock.controlplane.internal.calls.Greeting;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import java.time.Duration;
import java.util.Optional;

/**
 * Knows whether a server has had its store for a while. After an outage, leases have run out
 * through no fault of their workers, so no run is taken over until each has had time to be heard
 * again.
 */
public final class TakeoverGracePeriod {
  /** Longer than a client's pauses between tries and between heartbeats, together. */
  public static final Duration GRACE = Duration.ofSeconds(20);

  /** A longer gap means that the store, or this process, has been standing still. */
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

  /** The same store, which honours this for every caller. */
  public JdbcStore over(JdbcStore store) {
    return store.takingOverWhile(this::isSteady);
  }

  /** To be called every second or so, from one thread. */
  void look(JdbcStore store) {
    try {
      Greeting.Hello unused = store.greeting().hello(Optional.empty(), Greeting.FORMAT);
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

  private boolean isSteady() {
    return contact
        .filter(StoreContact::isRecent)
        .filter(known -> known.latest() - known.since() >= grace.toNanos())
        .isPresent();
  }
}
