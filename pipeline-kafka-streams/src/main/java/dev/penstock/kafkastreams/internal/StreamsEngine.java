package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.recording.InputStanding;
import dev.penstock.kafka.internal.recording.RunningEngine;
import dev.penstock.kafka.internal.recording.WorkerReport;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/**
 * Kafka Streams as the holder of the lease runs it. A record that has been read may still wait in a
 * repartition topic, so a watermark is held back until each stage has read what was written before
 * it.
 */
final class StreamsEngine implements RunningEngine {
  static final String APPLICATION = "application.id";
  private static final String WAITING = "waiting";

  private final StreamsApplication application;
  private final ApplicationGroup group;

  /** The ends of the partitions in which the topology has yet to read its own records. */
  private final Map<TopicPartition, Long> waiting = new HashMap<>();

  private Map<TopicPartition, Long> awaited = new HashMap<>();
  private Optional<Instant> held = Optional.empty();
  private int stagesLeft;

  StreamsEngine(StreamsApplication application, ApplicationGroup group, Map<String, String> kept) {
    this.application = application;
    this.group = group;
    if (application.id().equals(kept.get(APPLICATION))) {
      JsonCodec.readList(kept.getOrDefault(WAITING, "[]"), WorkerReport.PartitionMark.class)
          .stream()
          .filter(it -> application.reads(it.topic()))
          .forEach(it -> waiting.put(it.place(), it.value()));
    }
  }

  @Override
  public void saw(WorkerReport report) {
    report.written().stream()
        .filter(it -> application.reads(it.topic()))
        .forEach(it -> waiting.merge(it.place(), it.to(), Math::max));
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
        APPLICATION,
        application.id(),
        WAITING,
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
