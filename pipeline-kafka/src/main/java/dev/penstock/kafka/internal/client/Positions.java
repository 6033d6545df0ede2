package dev.penstock.kafka.internal.client;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.apache.kafka.common.TopicPartition;

/** Works on a {@link StreamPosition} in Kafka's terms. */
public final class Positions {
  private Positions() {}

  /** The offsets by partition, in order. */
  public static Map<TopicPartition, Long> flat(StreamPosition position) {
    Map<TopicPartition, Long> flat = new LinkedHashMap<>();
    position
        .topics()
        .forEach(
            (name, topic) ->
                topic
                    .offsets()
                    .forEach(
                        (partition, offset) ->
                            flat.put(new TopicPartition(name, partition), offset)));
    return flat;
  }

  public static Optional<Long> offset(StreamPosition position, TopicPartition partition) {
    return position.offset(partition.topic(), partition.partition());
  }

  /** The same partitions with other offsets. */
  public static StreamPosition map(
      StreamPosition position, BiFunction<TopicPartition, Long, Long> change) {
    Map<String, StreamPosition.TopicOffsets> topics = new TreeMap<>();
    position
        .topics()
        .forEach(
            (name, topic) -> {
              Map<Integer, Long> offsets = new TreeMap<>(topic.offsets());
              offsets.replaceAll(
                  (partition, offset) -> change.apply(new TopicPartition(name, partition), offset));
              topics.put(name, new StreamPosition.TopicOffsets(topic.topicId(), offsets));
            });
    return new StreamPosition(topics);
  }
}
