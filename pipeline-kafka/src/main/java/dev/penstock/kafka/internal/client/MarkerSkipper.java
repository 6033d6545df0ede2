package dev.penstock.kafka.internal.client;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/**
 * Moves a position past the markers of transactions and past aborted records. An engine reports
 * only the records that it has read, so a quiet topic would otherwise seem to have a backlog for
 * ever.
 */
public final class MarkerSkipper implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final KafkaConsumer<byte[], byte[]> consumer;

  /** The next record that an earlier look has found in each partition. */
  private final Map<TopicPartition, Long> unread = new HashMap<>();

  public MarkerSkipper(KafkaCluster cluster) {
    consumer =
        cluster.consumer(
            Map.of(
                "max.poll.records",
                "1",
                "max.partition.fetch.bytes",
                "16384",
                "fetch.max.wait.ms",
                "20"));
  }

  /**
   * Returns the offset of the next committed record, or as near to it as Kafka has shown in time.
   */
  public long next(TopicPartition partition, long offset, long stableEnd) {
    if (offset >= stableEnd || unread.getOrDefault(partition, -1L) == offset) {
      return offset;
    }
    consumer.assign(List.of(partition));
    consumer.seek(partition, offset);
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      while (consumer.position(partition) < stableEnd && System.nanoTime() - deadline < 0) {
        List<ConsumerRecord<byte[], byte[]>> found =
            consumer.poll(Duration.ofMillis(20)).records(partition);
        if (!found.isEmpty()) {
          unread.put(partition, found.get(0).offset());
          return found.get(0).offset();
        }
      }
      return consumer.position(partition);
    } catch (OffsetOutOfRangeException e) {
      // Either a report is on its way, or the engine meets the same fault.
      return offset;
    }
  }

  @Override
  public void close() {
    KafkaCluster.discard(consumer);
  }
}
