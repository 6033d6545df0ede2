package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports the ends of a stream's input to the store, and mirrors its position to a consumer group.
 * It has a thread of its own, so that a job which hangs is seen to fall behind.
 */
public final class InputMonitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Streaming.class);
  private static final Duration MIRROR_TIMEOUT = Duration.ofSeconds(2);

  private final RunServices run;
  private final Supplier<StreamPosition> ends;
  private final Consumer<StreamPosition> mirror;
  private final Thread thread;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile Map<String, StepRange> upstream = Map.of();
  private volatile boolean warned;

  public InputMonitor(RunServices run, KafkaCluster cluster, List<String> topics) {
    this(
        run,
        () -> cluster.ends(topics),
        position -> cluster.mirror(run.spec().pipelineId(), position, MIRROR_TIMEOUT));
  }

  /**
   * Watches any input.
   *
   * @param ends says how far a stream could have read by now
   * @param mirror shows a confirmed position to the source's own tools
   */
  public InputMonitor(
      RunServices run, Supplier<StreamPosition> ends, Consumer<StreamPosition> mirror) {
    this.run = run;
    this.ends = ends;
    this.mirror = mirror;
    thread = DaemonThreads.make("stream-monitor", this::watch);
  }

  public void start() {
    thread.start();
  }

  /** The heads of the streams that write inputs, as of the last report. */
  public Map<String, StepRange> upstream() {
    return upstream;
  }

  /** Lag goes by the store, so the stream does not depend on the group. */
  public void mirror() {
    StreamPosition position = run.stream().state().position();
    try {
      if (!position.topics().isEmpty()) {
        mirror.accept(position);
      }
    } catch (JobFailure e) {
      if (!warned && closed.getCount() > 0 && !e.isRetryable()) {
        warned = true;
        LOG.warn("Kafka's own tools will not show this stream's lag. {}", e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    closed.countDown();
    DaemonThreads.join(List.of(thread), Duration.ofMillis(200));
  }

  private void watch() {
    try {
      do {
        report();
      } while (!closed.await(run.stream().reportPause().toMillis(), TimeUnit.MILLISECONDS)
          && !run.isStopped());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void report() {
    try {
      upstream = run.stream().report(ends.get());
      mirror();
    } catch (RuntimeException e) {
      // The loop meets the same fault, and says what it is.
      LOG.debug("The ends of the inputs were not reported: {}", e.getClass().getName());
    }
  }
}
