package dev.penstock.runtime.internal.stream;

import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.stream.LagHistory;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the meters of a stream in its job's registry. The gauges exist only while an attempt holds
 * the stream, and are NaN while their value is unknown.
 */
public final class StreamMeters {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final MeterRegistry registry;

  /** The type is Iterable, since older registries lack the overloads that take Tags. */
  private final Iterable<Tag> tags;

  private final List<Meter> gauges = new ArrayList<>();
  private volatile StreamState state = StreamState.NEW;

  /** When this attempt's last report arrived, by {@link System#nanoTime}. */
  private volatile Optional<Long> reportedAt = Optional.empty();

  public StreamMeters(MeterRegistry registry, String pipelineId) {
    this.registry = registry;
    tags = Tags.of("pipeline", pipelineId);
  }

  /** Registers the gauges. */
  StreamMeters open() {
    gauge(
        "lag.offsets",
        it -> it.isLagKnown() ? it.state.position().distanceTo(it.state.lag().ends()) : Double.NaN);
    gauge("lag.seconds", it -> it.isLagKnown() ? seconds(it.state.lag()) : Double.NaN);
    gauge(
        "watermark.timestamp.seconds",
        it -> it.state.watermark().map(time -> time.toEpochMilli() / 1000.0).orElse(Double.NaN));
    return this;
  }

  void reported(StreamState next) {
    state = next;
    reportedAt = Optional.of(System.nanoTime());
  }

  void confirmed(StepSubmission step, StreamState next) {
    state = next;
    observe(
        () -> {
          registry.counter("pipeline.stream.steps", tags).increment();
          registry.counter("pipeline.stream.records", tags).increment((double) step.read());
          registry.counter("pipeline.stream.dead.letters", tags).increment((double) step.letters());
        });
  }

  /** Removes the gauges. */
  public void close() {
    observe(() -> gauges.forEach(registry::remove));
  }

  private boolean isLagKnown() {
    return reportedAt
        .filter(at -> System.nanoTime() - at < LagHistory.LONGEST_SILENCE.toNanos())
        .isPresent();
  }

  /** Both times are by the store's clock. */
  private static double seconds(LagHistory lag) {
    return lag.reportedAt().map(at -> lag.age(at).toMillis() / 1000.0).orElse(Double.NaN);
  }

  private void gauge(String name, ToDoubleFunction<StreamMeters> value) {
    observe(
        () ->
            gauges.add(
                Gauge.builder("pipeline.stream." + name, this, value)
                    .tags(tags)
                    .register(registry)));
  }

  private static void observe(Runnable measurement) {
    try {
      measurement.run();
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("Cannot record a meter: {}", e.toString());
    }
  }
}
