package dev.penstock.boundary;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.text.SecretRedactor;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A boundary's meters. No tag names a run, and no fault of theirs reaches the caller. */
final class CallMeters {
  private static final Logger LOG = LoggerFactory.getLogger(Boundary.class);
  private static final String CALLS = "pipeline.boundary.calls";

  private final MeterRegistry registry;
  private final Tags tags;
  private volatile @Nullable Timer successes;
  private volatile boolean warned;

  CallMeters(MeterRegistry registry, String pipeline, String boundary) {
    this.registry = registry;
    this.tags = Tags.of("pipeline", pipeline, "boundary", boundary);
  }

  void succeeded(long nanos) {
    observe(() -> successes().record(nanos, NANOSECONDS));
  }

  void failed(FailureClass failureClass, long nanos) {
    observe(() -> registry.timer(CALLS, with(failureClass.name())).record(nanos, NANOSECONDS));
  }

  void retried(FailureClass after) {
    observe(() -> registry.counter("pipeline.boundary.retries", with(after.name())).increment());
  }

  private Timer successes() {
    Timer timer = successes;
    if (timer == null) {
      timer = registry.timer(CALLS, with("NONE"));
      successes = timer;
    }
    return timer;
  }

  // The tags are passed as an Iterable, since older registries lack the overloads that take Tags.
  private Iterable<Tag> with(String failureClass) {
    return tags.and("class", failureClass);
  }

  private void observe(Runnable measurement) {
    try {
      measurement.run();
    } catch (RuntimeException | LinkageError e) {
      if (!warned) {
        warned = true;
        LOG.warn("Cannot record a meter: {}", SecretRedactor.PATTERNS.apply(e.toString()));
      }
    }
  }
}
