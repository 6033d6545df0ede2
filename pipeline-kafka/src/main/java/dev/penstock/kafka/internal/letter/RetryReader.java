package dev.penstock.kafka.internal.letter;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.RangeReader;
import dev.penstock.kafka.internal.client.StreamTopics;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads replayed letters from a stream's retry topic, with the originals that they had no room for.
 * It is for one thread.
 */
public final class RetryReader implements AutoCloseable {
  private final KafkaCluster cluster;
  private final String topic;
  private final RangeReader retried;
  private @Nullable RangeReader originals;

  public RetryReader(KafkaCluster cluster, StreamTopics own) {
    this.cluster = cluster;
    topic = own.retry();
    retried = new RangeReader(cluster, Duration.ofMinutes(1));
  }

  /** Hands over the letters between two offsets that are of the wanted assets. */
  public void read(long from, long to, Predicate<String> assets, Consumer<DeadLetterRecord> each) {
    retried.read(
        new TopicPartition(topic, 0),
        from,
        to,
        record -> {
          DeadLetterRecord letter =
              DeadLetterRecord.read(record).orElseGet(() -> DeadLetterRecord.of("", "", record));
          if (assets.test(letter.asset())) {
            each.accept(
                letter.omitted()
                    ? original(letter.origin()).map(letter::restored).orElse(letter)
                    : letter);
          }
        });
  }

  @Override
  public void close() {
    retried.close();
    if (originals != null) {
      originals.close();
    }
  }

  private Optional<ConsumerRecord<byte[], byte[]>> original(DeadLetterRecord.RecordOrigin origin) {
    KafkaCluster.TopicShape shape = cluster.find(List.of(origin.topic())).get(origin.topic());
    if (shape == null || !shape.id().equals(origin.topicId())) {
      return Optional.empty();
    }
    if (originals == null) {
      originals = new RangeReader(cluster, Duration.ofMinutes(1));
    }
    return originals.find(new TopicPartition(origin.topic(), origin.partition()), origin.offset());
  }
}
