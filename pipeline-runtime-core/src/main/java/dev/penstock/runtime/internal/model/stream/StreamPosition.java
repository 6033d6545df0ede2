package dev.penstock.runtime.internal.model.stream;

import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * A place in each input topic of a stream: the offset of the next record to read in each partition.
 *
 * @param topics by the topic's name
 */
public record StreamPosition(Map<String, TopicOffsets> topics) {
  /** The position of a stream that has read nothing yet. */
  public static final StreamPosition NONE = new StreamPosition(Map.of());

  /**
   * The offsets of one topic, by partition.
   *
   * @param topicId Kafka's id of the topic, which changes when a topic is deleted and made again
   */
  public record TopicOffsets(String topicId, Map<Integer, Long> offsets) {
    public TopicOffsets {
      offsets = Collections.unmodifiableMap(new TreeMap<>(offsets));
    }
  }

  public StreamPosition {
    topics = Collections.unmodifiableMap(new TreeMap<>(topics));
  }

  public Optional<Long> offset(String topic, int partition) {
    return Optional.ofNullable(topics.get(topic)).map(it -> it.offsets().get(partition));
  }

  /**
   * How many offsets lie between this position and another, in the partitions where the other is
   * ahead. A partition that this one lacks counts from 0.
   */
  public long distanceTo(StreamPosition later) {
    long distance = 0;
    for (var topic : later.topics.entrySet()) {
      for (var end : topic.getValue().offsets().entrySet()) {
        distance += Math.max(0, end.getValue() - offset(topic.getKey(), end.getKey()).orElse(0L));
      }
    }
    return distance;
  }

  /** The sum of all offsets, which grows as a stream reads. */
  public long total() {
    return NONE.distanceTo(this);
  }

  /** This position without the topics that the other lacks, or has under another id. */
  public StreamPosition within(StreamPosition other) {
    Map<String, TopicOffsets> shared = new TreeMap<>(topics);
    shared
        .entrySet()
        .removeIf(
            own ->
                Optional.ofNullable(other.topics.get(own.getKey()))
                    .filter(it -> it.topicId().equals(own.getValue().topicId()))
                    .isEmpty());
    return new StreamPosition(shared);
  }

  /** This position without any of the other's topics. */
  public StreamPosition without(StreamPosition other) {
    Map<String, TopicOffsets> rest = new TreeMap<>(topics);
    rest.keySet().removeAll(other.topics.keySet());
    return new StreamPosition(rest);
  }

  /** The topics of both positions, as the other has them if it does. */
  public StreamPosition overlaidWith(StreamPosition other) {
    Map<String, TopicOffsets> all = new TreeMap<>(topics);
    all.putAll(other.topics);
    return new StreamPosition(all);
  }

  /** Whether a topic that both positions have was made anew between them. */
  public boolean hasOtherTopicThan(StreamPosition other) {
    return within(other).topics.size() + without(other).topics.size() < topics.size();
  }

  /** Such as {@code orders 0:120 1:98}. */
  public String describe() {
    StringJoiner all = new StringJoiner(", ").setEmptyValue("the start");
    topics.forEach(
        (name, topic) -> {
          StringJoiner one = new StringJoiner(" ").add(name);
          topic.offsets().forEach((partition, offset) -> one.add(partition + ":" + offset));
          all.add(LogPosition.of(name, topic).map(LogPosition::describe).orElseGet(one::toString));
        });
    return all.toString();
  }
}
