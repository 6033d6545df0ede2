package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.RunningEngine;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafkastreams.KafkaStreamsJob;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.Metric;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.TopologyDescription;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** This process's instance of Kafka Streams. */
final class StreamsApplication implements AutoCloseable {
  /** It is shorter than the time that a stopped job has to end. */
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(15);

  private final ReportingClients clients;
  private final Properties settings;
  private final Topology topology;
  private final Set<String> sources = new HashSet<>();
  private final int stages;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final String pipelineId;
  private final Map<Metric, Long> drops = Collections.synchronizedMap(new WeakHashMap<>());
  private boolean keepsState;
  private volatile @Nullable KafkaStreams streams;

  /** Has the job build its topology, and checks that and its settings. */
  StreamsApplication(KafkaStreamsJob job, WorkerPlan plan, KafkaConnection connection)
      throws Exception {
    clients = new ReportingClients(plan, connection, this::dropped);
    pipelineId = plan.spec().pipelineId();
    ScreenedTopology defined = new ScreenedTopology(plan, connection, clients::tally);
    job.define(defined);
    defined.requireAllUsed();
    settings = defined.settings();
    StreamsSettings.check(settings, plan.spec().pipelineId(), connection);
    topology = defined.builder().build(settings);
    Set<TopologyDescription.Subtopology> parts = topology.describe().subtopologies();
    stages = parts.size();
    parts.stream().flatMap(part -> part.nodes().stream()).forEach(node -> inspect(node, plan));
  }

  String id() {
    return String.valueOf(settings.get("application.id"));
  }

  /** How many parts the topology has, which pass records to each other through topics. */
  int stages() {
    return stages;
  }

  /** Whether the topology reads a topic. Those of repartitions carry the application's id. */
  boolean reads(String topic) {
    return sources.contains(topic)
        || (topic.startsWith(id() + "-") && sources.contains(topic.substring(id().length() + 1)));
  }

  boolean keepsState() {
    return keepsState;
  }

  void start() {
    KafkaStreams started = new KafkaStreams(topology, settings, clients);
    streams = started;
    started.setUncaughtExceptionHandler(
        thrown -> {
          failure.compareAndSet(null, thrown);
          return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
    started.start();
  }

  /** Throws what has ended a thread of Kafka Streams. */
  void check() throws Exception {
    boolean ended = streams != null && streams.state() == KafkaStreams.State.ERROR;
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw RunningEngine.unwrapped(
          thrown instanceof Exception fault ? fault : new ExecutionException(thrown));
    } else if (ended) {
      throw new JobFailure(
          FailureClass.TRANSIENT, "Cannot go on: Kafka Streams has shut down. Its log says why.");
    }
  }

  /** Commits what has been processed, and leaves the group. */
  @Override
  public void close() {
    boolean interrupted = Thread.interrupted();
    if (streams != null) {
      streams.close(CLOSE_LIMIT);
      streams = null;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Only the metrics show what Kafka Streams has dropped, and a suppress that the job has named.
   */
  private long dropped() {
    KafkaStreams running = streams;
    long more = 0;
    for (Metric metric : running == null ? List.<Metric>of() : running.metrics().values()) {
      String name = metric.metricName().name();
      if (name.equals("suppression-emit-total") && !settings.containsKey(StreamsSettings.HELD)) {
        throw StreamsSettings.holdsRows(pipelineId);
      }
      if (name.equals("dropped-records-total")
          && Thread.currentThread().getName().equals(metric.metricName().tags().get("thread-id"))) {
        long total = ((Number) metric.metricValue()).longValue();
        more += total - Objects.requireNonNullElse(drops.put(metric, total), 0L);
      }
    }
    return settings.containsKey(StreamsSettings.DROPPED) ? 0 : more;
  }

  private void inspect(TopologyDescription.Node node, WorkerPlan plan) {
    if (node instanceof TopologyDescription.Processor processor) {
      keepsState |= !processor.stores().isEmpty();
      if (!settings.containsKey(StreamsSettings.HELD)
          && processor.stores().stream()
              .anyMatch(
                  store ->
                      store.matches(
                          ".*(KTABLE-SUPPRESS|KSTREAM-OUTERSHARED|-shared-join-store).*"))) {
        throw StreamsSettings.holdsRows(pipelineId);
      }
    }
    String cannot = "Cannot start " + plan.spec().pipelineId() + ": ";
    if (node instanceof TopologyDescription.Source source) {
      if (source.topicSet() == null) {
        throw PipelineException.invalid(
            cannot
                + "it reads topics by a pattern, so Penstock cannot tell when their records are processed. Name each topic.");
      }
      sources.addAll(source.topicSet());
    } else if (node instanceof TopologyDescription.Sink sink
        && !sink.name().startsWith(ScreenedTopology.PREFIX)
        && (sink.topic() == null || plan.topics().containsValue(sink.topic()))) {
      throw PipelineException.invalid(
          cannot
              + "its sink %s can send rows to an output past the row rules. Use stream.write for an output, and a fixed name for any other topic."
                  .formatted(sink.name()));
    }
  }
}
