package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.events.ConnectedSubscriber.SubscriberUnavailable;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.EventSubscriber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One pass over a subscriber's queue, on the caller's thread.
 *
 * @param refusal the first failure of the subscriber
 */
public record OutboxDrain(int delivered, Optional<PipelineException> refusal) {
  private static final int BATCH = 20;

  /** Delivers until no event is free, the subscriber is unavailable, or it has refused a batch. */
  public static OutboxDrain of(EventOutbox outbox, EventSubscriber subscriber) {
    int delivered = 0;
    List<PipelineException> refusals = new ArrayList<>();
    // Refused events stay taken to the end, so that other runs' events get past them.
    try (HeldEvents held = new HeldEvents(outbox, subscriber.name())) {
      boolean more = true;
      while (more && refusals.size() < BATCH && !held.hasLapsed()) {
        List<StoredEvent> events = held.take(BATCH);
        more = !events.isEmpty();
        for (int i = 0; more && i < events.size() && !held.hasLapsed(); i++) {
          Optional<PipelineException> refusal = offer(subscriber, events.get(i));
          refusal.ifPresent(refusals::add);
          more = refusal.filter(SubscriberUnavailable.class::isInstance).isEmpty();
          if (refusal.isEmpty()) {
            held.acknowledge(events.get(i));
            delivered++;
          }
        }
      }
    } finally {
      if (subscriber instanceof ConnectedSubscriber connected) {
        connected.disconnect();
      }
    }
    return new OutboxDrain(delivered, refusals.stream().findFirst());
  }

  /** As {@link #of}, but also waits for events that a worker holds, or held when it died. */
  public static OutboxDrain untilEmpty(EventOutbox outbox, EventSubscriber subscriber) {
    int delivered = 0;
    long idleSince = System.nanoTime();
    while (true) {
      OutboxDrain pass = of(outbox, subscriber);
      delivered += pass.delivered();
      idleSince = pass.delivered() > 0 ? System.nanoTime() : idleSince;
      if (pass.refusal().isPresent()
          || outbox.backlog(subscriber.name()).events() == 0
          || System.nanoTime() - idleSince > HeldEvents.HOLD.plusSeconds(2).toNanos()
          || !StoreRetry.sleep(Duration.ofMillis(250))) {
        return new OutboxDrain(delivered, pass.refusal());
      }
    }
  }

  private static Optional<PipelineException> offer(EventSubscriber subscriber, StoredEvent event) {
    try {
      subscriber.accept(event);
      return Optional.empty();
    } catch (SubscriberUnavailable e) {
      return Optional.of(e);
    } catch (Exception | LinkageError | AssertionError e) {
      String cause = e instanceof PipelineException ? String.valueOf(e.getMessage()) : e.toString();
      return Optional.of(
          new PipelineException(
              e instanceof PipelineException known ? known.exitCode() : ExitCode.RETRYABLE,
              SecretRedactor.PATTERNS.apply(cause)
                  + " That is of run "
                  + event.run().runId()
                  + "."));
    }
  }
}
