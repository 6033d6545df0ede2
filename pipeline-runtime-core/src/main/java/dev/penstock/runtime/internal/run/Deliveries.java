package dev.penstock.runtime.internal.run;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.StoredEvent;
import dev.penstock.runtime.internal.protocol.Outbox;
import dev.penstock.runtime.internal.text.Redactor;
import dev.penstock.runtime.spi.EventSubscriber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Hands the outbox to its subscribers, on threads that no job waits long for. */
final class Deliveries {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration FLUSH_LIMIT = Duration.ofSeconds(5);
  private static final Duration HOLD = Duration.ofMinutes(1);
  private static final int BATCH = 20;

  private final Outbox outbox;
  private final List<Courier> couriers;

  Deliveries(Outbox outbox, List<EventSubscriber> subscribers) {
    this.outbox = outbox;
    couriers = subscribers.stream().map(Courier::new).toList();
  }

  /** Returns how many subscribers there are. */
  int subscribe() {
    couriers.forEach(courier -> outbox.subscribe(courier.subscriber.name()));
    return couriers.size();
  }

  /** Starts to deliver what is waiting. */
  void start() {
    couriers.forEach(Courier::wake);
  }

  /** Delivers what is waiting, and leaves what takes too long to a later launch. */
  void flush() {
    long deadline = System.nanoTime() + FLUSH_LIMIT.toNanos();
    try {
      for (Thread thread : couriers.stream().map(Courier::wake).toList()) {
        NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Has at most one thread, so a subscriber that hangs costs no more than that. */
  private final class Courier {
    private final EventSubscriber subscriber;
    private @Nullable Thread thread;
    private boolean woken;

    Courier(EventSubscriber subscriber) {
      this.subscriber = subscriber;
    }

    synchronized Thread wake() {
      woken = true;
      if (thread == null || !thread.isAlive()) {
        thread = Daemons.start("events", this::work);
      }
      return thread;
    }

    private synchronized boolean hasWork() {
      if (!woken) {
        thread = null;
        return false;
      }
      woken = false;
      return true;
    }

    private void work() {
      MDC.clear();
      while (hasWork()) {
        try {
          drain();
        } catch (PipelineException e) {
          LOG.warn("Cannot deliver events to {} now. {}", subscriber.name(), e.getMessage());
        }
      }
    }

    // Refused events stay taken to the end, so that other runs' events get past them.
    private void drain() {
      List<StoredEvent> refused = new ArrayList<>();
      while (refused.size() < BATCH) {
        List<StoredEvent> events = outbox.take(subscriber.name(), BATCH, HOLD);
        if (events.isEmpty()) {
          break;
        }
        for (StoredEvent event : events) {
          if (offer(event, refused.isEmpty())) {
            outbox.acknowledge(subscriber.name(), event.id());
          } else {
            refused.add(event);
          }
        }
      }
      refused.forEach(event -> outbox.release(subscriber.name(), event.id()));
    }

    private boolean offer(StoredEvent event, boolean warn) {
      try {
        subscriber.accept(event);
        return true;
      } catch (Exception | LinkageError e) {
        if (warn) {
          LOG.warn(
              "The subscriber {} refused an event, which waits for a later launch: {}",
              subscriber.name(),
              Redactor.PATTERNS.apply(e.toString()));
        }
        return false;
      }
    }
  }
}
