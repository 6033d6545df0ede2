package dev.penstock.flink.internal.gate;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.plan.GateMessage;
import dev.penstock.flink.internal.plan.JobBoard;
import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.MarkerSkipper;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.StartingOffsets;
import dev.penstock.kafka.internal.step.WatermarkTracker;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows a job through its inputs, by its taps' reports, and works out its watermark. */
final class InputProgress implements AutoCloseable {
  private final JobPlan plan;
  private final KafkaCluster cluster;
  private final StartingOffsets offsets;
  private final WatermarkTracker watermark;
  private final Optional<Instant> restored;
  private final Map<TopicPartition, Long> reached = new HashMap<>();
  private final Map<TopicPartition, Long> newest = new HashMap<>();
  private final Map<String, Long> replayed = new HashMap<>();

  private StreamPosition position;
  private List<TopicPartition> unmoved = List.of();
  private long read;
  private long replayTo;
  private @Nullable MarkerSkipper skipper;

  InputProgress(JobPlan plan, KafkaCluster cluster, GateState start) {
    this.plan = plan;
    this.cluster = cluster;
    offsets = plan.offsets(cluster);
    position = start.position();
    restored = start.watermark();
    watermark =
        new WatermarkTracker(
            plan.spec().stream().orElseThrow(),
            plan.facts().inputs(),
            Optional.of(start.asStep()),
            InstantSource.system());
  }

  void add(GateMessage.InputReport report) {
    read += report.read();
    report
        .offsets()
        .forEach(
            (partition, offset) ->
                reached.merge(new TopicPartition(report.topic(), partition), offset, Math::max));
    report
        .newest()
        .forEach(
            (partition, time) ->
                newest.merge(new TopicPartition(report.topic(), partition), time, Math::max));
    report.replayed().ifPresent(offset -> replayed(report.topic(), offset));
  }

  /** Notes how far one of the retry topic's readers has come. */
  void replayed(String reader, long offset) {
    replayed.put(reader, offset);
  }

  /**
   * Moves on by what was reported, once all taps have passed a barrier.
   *
   * @param upstream the heads of the streams that write inputs, by asset
   * @throws JobFailure if a topic was made anew, or the sources may have passed over expired
   *     offsets
   */
  void advance(List<Map<String, StepRange>> upstream) {
    StreamPosition ends = cluster.logEnds(offsets.topics());
    ends.topics()
        .forEach((name, topic) -> offsets.requireSameTopic(position, name, topic.topicId()));
    StreamPosition before =
        Positions.map(ends, (partition, end) -> Positions.offset(position, partition).orElse(0L));
    long passed =
        reached.entrySet().stream()
            .mapToLong(
                it -> Math.abs(it.getValue() - Positions.offset(before, it.getKey()).orElse(0L)))
            .sum();
    boolean stuck =
        Positions.flat(before).entrySet().stream()
            .anyMatch(
                it ->
                    !reached.containsKey(it.getKey())
                        && it.getValue() < Positions.offset(ends, it.getKey()).orElse(0L));
    // If every partition has moved on without a gap, nothing has expired unread, so Kafka is not
    // asked.
    if (passed != read || stuck) {
      var unused = offsets.resume(before, false);
    }
    TopicPartition retry = new TopicPartition(plan.own().retry(), 0);
    if (replayed.size() == plan.assets().size()) {
      reached.put(retry, Collections.min(replayed.values()));
    }
    position =
        Positions.map(
            before,
            (partition, offset) -> Math.max(offset, reached.getOrDefault(partition, offset)));
    upstream.forEach(watermark::upstream);
    var unused = watermark.advance(newest, position, ends);
    Map<TopicPartition, Long> now = Positions.flat(position);
    List<TopicPartition> behind =
        now.keySet().stream()
            .filter(it -> requireNonNull(now.get(it)) < Positions.offset(ends, it).orElse(0L))
            .toList();
    unmoved = behind.stream().filter(it -> !it.equals(retry) && !reached.containsKey(it)).toList();
    if (behind.contains(retry)) {
      replayTo = Positions.offset(cluster.ends(List.of(retry.topic())), retry).orElse(0L);
    }
    read = 0;
    reached.clear();
    newest.clear();
  }

  /**
   * Passes over aborted records and the markers of transactions at the ends of quiet partitions. No
   * tap sees those, so they would count as lag for good, and keep the partition from being idle.
   */
  void passOverMarkers() {
    if (unmoved.isEmpty()) {
      return;
    }
    MarkerSkipper markers = skipper == null ? new MarkerSkipper(cluster) : skipper;
    skipper = markers;
    StreamPosition stable = cluster.ends(offsets.inputs());
    position =
        Positions.map(
            position,
            (partition, offset) ->
                unmoved.contains(partition)
                    ? markers.next(
                        partition, offset, Positions.offset(stable, partition).orElse(offset))
                    : offset);
    unmoved = List.of();
  }

  StreamPosition position() {
    return position;
  }

  Optional<Instant> watermark() {
    return watermark.current();
  }

  GateState state(StepMarker step, FlinkCheckpoint taken) {
    return new GateState(step, taken, position, watermark.current(), watermark.restorePoint());
  }

  JobBoard.GateNotice notice(long checkpoint, long nextStep) {
    return new JobBoard.GateNotice(
        checkpoint,
        watermark.current().map(Instant::toEpochMilli),
        restored.map(Instant::toEpochMilli),
        nextStep,
        position.offset(plan.own().retry(), 0).orElse(0L),
        replayTo);
  }

  @Override
  public void close() {
    if (skipper != null) {
      skipper.close();
    }
  }
}
