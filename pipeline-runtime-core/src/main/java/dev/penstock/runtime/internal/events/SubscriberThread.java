package dev.penstock.runtime.internal.events;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.EventSubscriber;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Delivers to one subscriber on at most one thread, so one that hangs ties up nothing else. */
final class SubscriberThread {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final String BACKLOG = "pipeline.events.backlog";
  private static final Duration PAUSE = Duration.ofMillis(250);

  private final EventOutbox outbox;
  private final EventSubscriber subscriber;
  private final MeterRegistry registry;
  private final AtomicLong backlog = new AtomicLong();
  private @Nullable Thread thread;
  private @Nullable Meter gauge;
  private boolean woken;
  private volatile boolean failing;

  SubscriberThread(EventOutbox outbox, EventSubscriber subscriber, MeterRegistry registry) {
    this.outbox = outbox;
    this.subscriber = subscriber;
    this.registry = registry;
  }

  synchronized Thread wake() {
    woken = true;
    if (thread == null || !thread.isAlive()) {
      thread = DaemonThreads.start("events", this::work);
    }
    return thread;
  }

  /** Logs how many events are left when a launch stops waiting for them. */
  void warnOfBacklog() {
    if (measure() > 0) {
      LOG.warn(
          "Stopped waiting for {}, with {} left for a later launch.",
          subscriber.name(),
          SafeText.count(backlog.get(), "event"));
    }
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
        Optional<PipelineException> refusal = OutboxDrain.of(outbox, subscriber).refusal();
        if (refusal.isPresent() && !failing && StoreRetry.sleep(PAUSE)) {
          refusal = OutboxDrain.of(outbox, subscriber).refusal();
        }
        if (refusal.isPresent() && !failing) {
          LOG.warn(
              "Events for {} stay queued for a later launch. {}",
              subscriber.name(),
              refusal.get().getMessage());
        }
        failing = refusal.isPresent();
        measure();
      } catch (PipelineException e) {
        LOG.warn("Cannot deliver events to {} now. {}", subscriber.name(), e.getMessage());
      }
    }
  }

  private long measure() {
    try {
      backlog.set(outbox.backlog(subscriber.name()).events());
      register();
    } catch (RuntimeException | LinkageError e) {
      LOG.debug("Cannot measure the backlog of {}: {}", subscriber.name(), e.getClass().getName());
    }
    return backlog.get();
  }

  /** Replaces any earlier gauge, since a registry would keep that of a runtime no longer in use. */
  @SuppressWarnings("ReferenceEquality")
  private synchronized void register() {
    Tags tags = Tags.of("subscriber", subscriber.name());
    Meter registered = registry.find(BACKLOG).tags(tags).meter();
    if (registered == null || registered != gauge) {
      if (registered != null) {
        registry.remove(registered);
      }
      gauge = Gauge.builder(BACKLOG, backlog::get).tags(tags).register(registry);
    }
  }
}
