package dev.penstock.kafka.internal.read;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.PipelineState;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How far a pipeline has read a topic with {@code mode: read_new}. It is kept in the pipeline's
 * state, which is committed together with the rows of its tables.
 */
public final class TopicCursor {
  /** The parameter whose value names the input that may pass over lost records. */
  static final String ACCEPT_LOSS = "accept_loss";

  /** So many offsets always fit into one value of the state. */
  private static final int PER_VALUE = 350;

  private final PipelineState state;
  private final String asset;
  private final StreamPosition.TopicOffsets ends;
  private final TopicRanges ranges;

  /**
   * Fixes what this run reads: from the cursor to the last stable offsets.
   *
   * @throws JobFailure if records after the cursor are gone
   */
  public TopicCursor(Run run, InputTopic input, KafkaCluster cluster) {
    state = run.state();
    asset = input.asset();
    String topic = input.topic();
    StreamPosition.TopicOffsets earliest =
        requireNonNull(cluster.earliest(List.of(topic)).topics().get(topic));
    ends = requireNonNull(cluster.ends(List.of(topic)).topics().get(topic));
    StreamPosition.TopicOffsets kept = load().orElse(earliest);
    StreamPosition.TopicOffsets from =
        asset.equals(run.context().parameters().get(ACCEPT_LOSS))
            ? withinReach(kept, earliest)
            : kept;
    Map<Integer, Long> last = new TreeMap<>(from.offsets());
    if (from.topicId().equals(ends.topicId())) {
      ends.offsets().forEach((partition, end) -> last.merge(partition, end, Math::max));
    }
    // A partition that was added since the last run is read from its start.
    ranges =
        new TopicRanges(
            topic,
            from.topicId(),
            last.entrySet().stream()
                .map(
                    end ->
                        new StreamPin.PartitionRange(
                            end.getKey(),
                            from.offsets().getOrDefault(end.getKey(), 0L),
                            end.getValue()))
                .toList(),
            "To go on from the earliest record without them, launch once with --param %s=%s and a new --key."
                .formatted(ACCEPT_LOSS, asset));
    ranges.requireReadable(cluster);
  }

  /** One range for each partition, which may be empty. */
  public TopicRanges ranges() {
    return ranges;
  }

  /** Moves the cursor to the ends of the ranges, which takes effect if the run is published. */
  public void advance() {
    List<String> offsets =
        ranges.ranges().stream().map(range -> Long.toString(range.to())).toList();
    for (int first = 0; first < offsets.size(); first += PER_VALUE) {
      state.put(
          name(first),
          ranges.topicId()
              + " "
              + String.join(
                  " ", offsets.subList(first, Math.min(first + PER_VALUE, offsets.size()))));
    }
  }

  /** Each value has the topic's id, and then the offsets of some partitions in order. */
  private Optional<StreamPosition.TopicOffsets> load() {
    Optional<String> topicId = state.get(name(0)).map(value -> value.split(" ", 2)[0]);
    Map<Integer, Long> offsets = new TreeMap<>();
    for (int first = 0; topicId.isPresent() && first == offsets.size(); first += PER_VALUE) {
      state.get(name(first)).filter(value -> value.startsWith(topicId.get() + " ")).stream()
          .flatMap(value -> Stream.of(value.split(" ", -1)).skip(1))
          .forEach(offset -> offsets.put(offsets.size(), Long.parseLong(offset)));
    }
    return topicId.map(id -> new StreamPosition.TopicOffsets(id, offsets));
  }

  private StreamPosition.TopicOffsets withinReach(
      StreamPosition.TopicOffsets kept, StreamPosition.TopicOffsets earliest) {
    Map<Integer, Long> offsets = new TreeMap<>(earliest.offsets());
    if (kept.topicId().equals(earliest.topicId())) {
      offsets.replaceAll(
          (partition, first) ->
              Math.max(
                  first,
                  Math.min(
                      kept.offsets().getOrDefault(partition, 0L),
                      ends.offsets().getOrDefault(partition, 0L))));
    }
    return new StreamPosition.TopicOffsets(earliest.topicId(), offsets);
  }

  /** The name is short enough for an asset of any name. */
  private String name(int firstPartition) {
    return "topic."
        + (asset.length() > 60 ? UniqueIds.digest(asset).substring(0, 32) : asset)
        + "."
        + firstPartition;
  }
}
