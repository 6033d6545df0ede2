package dev.penstock.benchmarks.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** A {@code read_committed} consumer of a trial's sales and letters, which sums up what it gets. */
final class SalesReader implements AutoCloseable {
  private final FlinkTrial trial;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final LongSummaryStatistics sales = new LongSummaryStatistics();
  private final LongSummaryStatistics letters = new LongSummaryStatistics();
  private final Map<TopicPartition, Long> reached = new HashMap<>();

  /** Is told when the sale of an order arrived, by {@link System#nanoTime}. */
  interface ReceiptListener {
    void received(int order, long time);
  }

  SalesReader(KafkaCluster cluster, FlinkTrial trial) {
    this.trial = trial;
    consumer = cluster.consumer();
    consumer.assign(
        Positions.flat(cluster.earliest(List.of(trial.output(), trial.letters()))).keySet());
    consumer.seekToBeginning(consumer.assignment());
  }

  Set<TopicPartition> partitions() {
    return consumer.assignment();
  }

  /** Reads until there is a sale or a letter for each of so many orders. */
  void await(long orders, LocalCluster.RunningJob job, ReceiptListener listener) {
    while (sales.getCount() + letters.getCount() < orders) {
      job.check();
      poll(listener);
    }
  }

  /** The offset after the last record that was read, in each partition that had one. */
  Map<TopicPartition, Long> reached() {
    return Map.copyOf(reached);
  }

  /**
   * Reads whatever else has been committed, and returns the counts, with checksums of the keys and
   * values that ignore their order.
   */
  String digest() {
    consumer
        .endOffsets(partitions())
        .forEach(
            (partition, end) -> {
              while (consumer.position(partition) < end) {
                poll((order, time) -> {});
              }
            });
    return "%s sales with the checksum %s, and %s letters with the checksum %s"
        .formatted(sales.getCount(), sales.getSum(), letters.getCount(), letters.getSum());
  }

  @Override
  public void close() {
    KafkaCluster.discard(consumer);
  }

  private void poll(ReceiptListener listener) {
    ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(100));
    long now = System.nanoTime();
    for (TopicPartition partition : records.partitions()) {
      boolean ofSales = partition.topic().equals(trial.output());
      List<ConsumerRecord<byte[], byte[]>> batch = records.records(partition);
      for (ConsumerRecord<byte[], byte[]> record : batch) {
        CRC32C checksum = new CRC32C();
        if (record.key() != null) {
          checksum.update(record.key());
        }
        checksum.update(record.value());
        (ofSales ? sales : letters).accept(checksum.getValue());
        if (ofSales) {
          listener.received(Integer.parseInt(new String(record.key(), UTF_8)), now);
        }
      }
      reached.put(partition, batch.get(batch.size() - 1).offset() + 1);
    }
  }
}
