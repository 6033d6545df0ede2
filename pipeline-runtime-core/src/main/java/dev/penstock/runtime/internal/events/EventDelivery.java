package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.spi.EventSubscriber;
import dev.penstock.runtime.spi.RunEvent;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers the outbox's events to subscribers, on threads that no job waits long for. */
public final class EventDelivery {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final Duration FLUSH_LIMIT = Duration.ofSeconds(5);
  private static final Duration STREAM_PAUSE = Duration.ofSeconds(10);

  private final EventOutbox outbox;
  private final Map<String, Set<RunEvent.Type>> queues = new LinkedHashMap<>();
  private final List<SubscriberThread> senders = new ArrayList<>();

  /** Lineage is a subscriber too, if the environment asks for it. */
  public EventDelivery(
      EventOutbox outbox,
      List<EventSubscriber> subscribers,
      Map<String, String> environment,
      MeterRegistry registry) {
    this.outbox = outbox;
    for (EventSubscriber subscriber : subscribers) {
      queues.put(subscriber.name(), EnumSet.allOf(RunEvent.Type.class));
      senders.add(new SubscriberThread(outbox, subscriber, registry));
    }
    LineageConfig.find(environment).ifPresent(config -> addLineage(config, registry));
  }

  /** Makes sure that each subscriber has a queue in the store, and returns how many there are. */
  public int subscribe() {
    queues.forEach(outbox::subscribe);
    return queues.size();
  }

  /** Makes a change to the store, and then delivers the events that it has caused. */
  public <T> T after(Supplier<T> change) {
    StoreRetry.briefly(this::subscribe);
    try {
      return change.get();
    } finally {
      flush();
    }
  }

  /** Starts to deliver the queued events. */
  public void start() {
    senders.forEach(SubscriberThread::wake);
  }

  /**
   * Goes on delivering until the result is run, since a stream queues events for as long as it
   * runs.
   */
  public Runnable keepDelivering() {
    CountDownLatch closed = new CountDownLatch(1);
    if (queues.containsKey(LineageProvider.QUEUE)) {
      DaemonThreads.start(
          "event-timer",
          () -> {
            try {
              while (!closed.await(STREAM_PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {
                start();
              }
            } catch (InterruptedException e) {
              Thread.currentThread().interrupt();
            }
          });
    }
    return closed::countDown;
  }

  /** Delivers the queued events for a few seconds, and leaves the rest to a later launch. */
  public void flush() {
    List<Thread> threads = senders.stream().map(SubscriberThread::wake).toList();
    DaemonThreads.join(threads, FLUSH_LIMIT);
    for (int i = 0; i < threads.size() && !Thread.currentThread().isInterrupted(); i++) {
      if (threads.get(i).isAlive()) {
        senders.get(i).warnOfBacklog();
      }
    }
  }

  // The settings may be meant for Spark's listener, so a missing jar stops no job.
  private void addLineage(LineageConfig config, MeterRegistry registry) {
    queues.put(LineageProvider.QUEUE, LineageProvider.TYPES);
    try {
      senders.add(
          new SubscriberThread(outbox, LineageProvider.find().subscriber(config), registry));
    } catch (PipelineException e) {
      LOG.warn("{} Until then, events are queued for 'pipeline lineage flush'.", e.getMessage());
    }
  }
}
