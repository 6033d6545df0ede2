package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.recording.InputStanding;
import dev.penstock.kafka.internal.recording.ProgressTopic;
import dev.penstock.kafka.internal.recording.RepartitionBacklog;
import dev.penstock.kafka.internal.recording.RunningEngine;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerReport;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Kafka Streams as the holder of the lease runs it. A record that has been read may still wait in a
 * repartition topic, so a watermark is held back until each stage has read what was written before
 * it.
 */
final class StreamsEngine implements RunningEngine {
  static final String APPLICATION = "application.id";
  private static final String REPARTITIONED = "repartitioned";

  /**
   * Where the orders ended as the attempt began. Any later one dismisses the processes that have
   * joined it.
   */
  private static final String ORDERS = "orders";

  private final StreamsApplication application;
  private final ApplicationGroup group;

  /** The ends of the partitions in which the topology has yet to read its own records. */
  private final Map<TopicPartition, Long> waiting = new HashMap<>();

  private Map<TopicPartition, Long> awaited = new HashMap<>();
  private Optional<Instant> held = Optional.empty();
  private int stagesLeft;
  private final KafkaCluster cluster;
  private final WorkerPlan plan;
  private final long orders;
  private boolean repartitioned;

  StreamsEngine(StreamsApplication application, ApplicationGroup group, Map<String, String> kept) {
    this.application = application;
    this.group = group;
    cluster = group.recorder().cluster();
    plan = group.recorder().plan();
    orders = ordersEnd(cluster, plan);
    if (application.id().equals(kept.get(APPLICATION))) {
      repartitioned = Boolean.parseBoolean(kept.get(REPARTITIONED));
      JsonCodec.readList(
              kept.getOrDefault(RepartitionBacklog.KEY, "[]"), WorkerReport.PartitionMark.class)
          .stream()
          .filter(it -> application.reads(it.topic()))
          .forEach(it -> waiting.put(it.place(), it.value()));
    }
  }

  /** Whether the holder whose restore point this is has told the other processes to finish. */
  static boolean hasDismissed(KafkaCluster cluster, WorkerPlan plan, Map<String, String> kept) {
    try {
      return ordersEnd(cluster, plan) > Long.parseLong(kept.getOrDefault(ORDERS, "0"));
    } catch (JobFailure e) {
      if (e.isRetryable()) {
        return false;
      }
      throw e;
    }
  }

  private static long ordersEnd(KafkaCluster cluster, WorkerPlan plan) {
    return cluster
        .logEnds(List.of(plan.progressTopic()))
        .offset(plan.progressTopic(), ProgressTopic.ORDERS)
        .orElseThrow();
  }

  /** Whether this application has ever passed a record on through a topic. */
  boolean hasRepartitioned() {
    return repartitioned;
  }

  boolean keepsState() {
    return application.keepsState();
  }

  @Override
  public void dismissOthers() {
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(
            new HashMap<String, Object>(cluster.connection().producerSettings()),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      // If it is lost, the others end with the run.
      Future<?> unused =
          producer.send(
              new ProducerRecord<>(plan.progressTopic(), ProgressTopic.ORDERS, null, new byte[0]));
    }
  }

  /** Stops waiting for records in repartition topics that have been deleted, or made anew. */
  @Override
  public void confirmed(StreamPosition position) {
    if (waiting.isEmpty()) {
      return;
    }
    try {
      StreamPosition ends =
          cluster.logEnds(
              cluster.find(
                  waiting.keySet().stream().map(TopicPartition::topic).distinct().toList()));
      for (Map<TopicPartition, Long> each : List.of(waiting, awaited)) {
        each.entrySet()
            .removeIf(it -> Positions.offset(ends, it.getKey()).orElse(0L) < it.getValue());
      }
    } catch (JobFailure e) {
      if (!e.isRetryable()) {
        throw e;
      }
    }
  }

  @Override
  public void saw(WorkerReport report) {
    report.written().stream()
        .filter(it -> application.reads(it.topic()))
        .forEach(it -> waiting.merge(it.place(), it.to(), Math::max));
    repartitioned |= !waiting.isEmpty();
    for (WorkerReport.PartitionMark read : report.consumed()) {
      for (Map<TopicPartition, Long> ends : List.of(waiting, awaited)) {
        ends.computeIfPresent(read.place(), (partition, end) -> read.value() >= end ? null : end);
      }
    }
  }

  @Override
  public InputStanding settled(InputStanding read) {
    Optional<Instant> passed = Optional.empty();
    if (waiting.isEmpty()) {
      passed = read.watermark();
      stagesLeft = 0;
      held = Optional.empty();
    } else if (awaited.isEmpty()) {
      if (stagesLeft == 0) {
        passed = held;
        held = read.watermark();
        stagesLeft = application.stages();
      }
      stagesLeft--;
      awaited = new HashMap<>(waiting);
    }
    return new InputStanding(read.position(), passed, read.times());
  }

  @Override
  public Map<String, String> restorePoint() {
    return Map.of(
        ORDERS,
        Long.toString(orders),
        REPARTITIONED,
        Boolean.toString(repartitioned),
        APPLICATION,
        application.id(),
        RepartitionBacklog.KEY,
        JsonCodec.write(WorkerReport.PartitionMark.allOf(waiting)));
  }

  @Override
  public void start() {
    application.start();
  }

  @Override
  public void check() throws Exception {
    application.check();
  }

  @Override
  public boolean windDown() {
    application.close();
    return true;
  }

  @Override
  public boolean isShared() {
    return !group.isEmpty();
  }
}
