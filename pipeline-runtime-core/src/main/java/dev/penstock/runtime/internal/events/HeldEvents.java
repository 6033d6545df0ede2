package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The events that one drain has taken. The hold is short, so that a dead worker's events are soon
 * free. It is renewed, so that a slow subscriber's events are not sent twice at once.
 */
final class HeldEvents implements AutoCloseable {
  static final Duration HOLD = Duration.ofSeconds(10);

  private static final Duration RENEWAL = HOLD.dividedBy(5);

  private final EventOutbox outbox;
  private final String subscriber;
  private final Set<Long> held = new LinkedHashSet<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private long heldAt;
  private boolean renewing;

  HeldEvents(EventOutbox outbox, String subscriber) {
    this.outbox = outbox;
    this.subscriber = subscriber;
  }

  synchronized List<StoredEvent> take(int limit) {
    if (held.isEmpty()) {
      heldAt = System.nanoTime();
    }
    List<StoredEvent> events = outbox.take(subscriber, limit, HOLD);
    events.forEach(event -> held.add(event.id()));
    if (!events.isEmpty() && !renewing) {
      renewing = true;
      DaemonThreads.start("events-hold", this::renew);
    }
    return events;
  }

  /** True after a freeze, in which another worker may have sent these events and later ones. */
  synchronized boolean hasLapsed() {
    return !held.isEmpty() && System.nanoTime() - heldAt > HOLD.toNanos();
  }

  synchronized void acknowledge(StoredEvent event) {
    outbox.acknowledge(subscriber, event.id());
    held.remove(event.id());
  }

  /** Puts back the events that were not acknowledged. */
  @Override
  public synchronized void close() {
    closed.countDown();
    if (!hasLapsed()) {
      held.forEach(id -> outbox.release(subscriber, id));
    }
  }

  private void renew() {
    try {
      while (!closed.await(RENEWAL.toMillis(), TimeUnit.MILLISECONDS)) {
        extend();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void extend() {
    long now = System.nanoTime();
    try {
      if (closed.getCount() > 0 && !held.isEmpty() && !hasLapsed()) {
        outbox.extend(subscriber, List.copyOf(held), HOLD);
        heldAt = now;
      }
    } catch (PipelineException e) {
      // The hold lapses, which ends the drain.
    }
  }
}
