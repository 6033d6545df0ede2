package dev.penstock.kafka.internal.letter;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.RangeReader;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The dead letters in a topic. */
public final class LetterTopic implements LetterSource {
  private final KafkaCluster cluster;
  private final String topic;
  private final RangeReader reader;

  public LetterTopic(KafkaCluster cluster, String topic) {
    this.cluster = cluster;
    this.topic = topic;
    reader = new RangeReader(cluster, Duration.ofMinutes(1));
  }

  @Override
  public StreamPosition end() {
    return cluster.ends(List.of(topic));
  }

  @Override
  public StreamPosition read(
      StreamPosition from, StreamPosition end, int most, Consumer<DeadLetterRecord> each) {
    StreamPosition earliest = cluster.earliest(List.of(topic));
    String topicId = requireNonNull(end.topics().get(topic)).topicId();
    return Positions.map(
        end,
        (partition, last) -> {
          long first =
              Math.max(
                  Positions.offset(from, partition).orElse(0L),
                  Positions.offset(earliest, partition).orElse(0L));
          long to = Math.max(first, Math.min(last, first + most));
          reader.read(
              partition,
              first,
              to,
              record ->
                  each.accept(
                      DeadLetterRecord.read(record)
                          .orElseGet(() -> DeadLetterRecord.of("", topicId, record))));
          return to;
        });
  }

  @Override
  public void close() {
    reader.close();
  }
}
