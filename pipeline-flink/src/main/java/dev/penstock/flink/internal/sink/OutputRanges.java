package dev.penstock.flink.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Bounds where a step's rows are in the topics that a job writes, since Flink's sink does not say.
 * They lie above the last stable offsets of any time before the step's commit, and below the ends
 * of any time after it. So the ranges of neighbouring steps may overlap.
 *
 * @param topics by asset
 * @param ends as they are now
 */
public record OutputRanges(Map<String, String> topics, StreamPosition stable, StreamPosition ends) {
  public static OutputRanges of(JobPlan plan, KafkaCluster cluster) {
    Map<String, String> topics = new TreeMap<>();
    plan.facts().outputs().stream()
        .filter(AssetLayout::isTopic)
        .forEach(it -> topics.put(it.asset(), it.location()));
    if (topics.isEmpty()) {
      return new OutputRanges(topics, StreamPosition.NONE, StreamPosition.NONE);
    }
    Map<String, KafkaCluster.TopicShape> shapes = cluster.describe(topics.values());
    return new OutputRanges(topics, cluster.ends(shapes), cluster.logEnds(shapes));
  }

  /** The lower bounds for a step that has yet to commit, and writes to these assets. */
  public Map<String, StreamPosition.TopicOffsets> floors(Set<String> assets) {
    Map<String, StreamPosition.TopicOffsets> floors = new TreeMap<>();
    topics.forEach(
        (asset, topic) -> {
          if (assets.contains(asset)) {
            floors.put(asset, requireNonNull(stable.topics().get(topic)));
          }
        });
    return floors;
  }

  /** The ranges of a step that had committed when these offsets were fetched, by asset. */
  public Map<String, OffsetRanges> of(DecidedStep step) {
    return above(FlinkCheckpoint.of(step.submission()).orElseThrow().floors());
  }

  /** The ranges from some lower bounds to the ends, by asset. */
  public Map<String, OffsetRanges> above(Map<String, StreamPosition.TopicOffsets> floors) {
    Map<String, OffsetRanges> ranges = new TreeMap<>();
    topics.forEach(
        (asset, topic) -> {
          StreamPosition.TopicOffsets floor = floors.get(asset);
          if (floor != null) {
            StreamPosition.TopicOffsets end = requireNonNull(ends.topics().get(topic));
            OffsetRanges before =
                new OffsetRanges(topic, floor.topicId(), floor.offsets(), floor.offsets());
            ranges.put(
                asset,
                new OffsetRanges(topic, end.topicId(), end.offsets(), end.offsets())
                    .backTo(Optional.of(before)));
          }
        });
    return ranges;
  }
}
