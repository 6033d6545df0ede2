package dev.penstock.kafka.internal.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records between two offsets of a partition. It is not thread-safe. */
public final class RangeReader implements AutoCloseable {
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Duration patience;

  /**
   * Opens a consumer.
   *
   * @param patience how long it waits without getting any further
   */
  public RangeReader(KafkaCluster cluster, Duration patience) {
    // A fetch that waits at the end of one range would hold up the next.
    consumer = cluster.consumer(Map.of("fetch.max.wait.ms", "20"));
    this.patience = patience;
  }

  /** Throws Kafka's own exceptions, such as that for an offset which has expired. */
  public void read(
      TopicPartition partition, long from, long to, Consumer<ConsumerRecord<byte[], byte[]>> each) {
    consumer.assign(List.of(partition));
    consumer.seek(partition, from);
    long movedAt = System.nanoTime();
    for (long position = from; position < to; ) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(20))) {
        if (record.offset() < to) {
          each.accept(record);
        }
      }
      long reached = consumer.position(partition);
      if (reached > position) {
        position = reached;
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > patience.toNanos()) {
        throw new org.apache.kafka.common.errors.TimeoutException(
            "Offset " + position + " of " + partition + " did not arrive");
      }
    }
  }

  /** The record at an offset; empty if it has expired or was compacted away. */
  public Optional<ConsumerRecord<byte[], byte[]>> find(TopicPartition partition, long offset) {
    List<ConsumerRecord<byte[], byte[]>> found = new ArrayList<>();
    try {
      read(partition, offset, offset + 1, found::add);
    } catch (OffsetOutOfRangeException e) {
      return Optional.empty();
    }
    return found.stream().findFirst();
  }

  @Override
  public void close() {
    KafkaCluster.discard(consumer);
  }
}
