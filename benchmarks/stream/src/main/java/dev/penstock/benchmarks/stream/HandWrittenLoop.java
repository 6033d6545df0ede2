package dev.penstock.benchmarks.stream;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.TopicLimits;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The usual transactional loop. It sends rows as it reads, with the client settings that the plain
 * engine has.
 */
final class HandWrittenLoop implements Contender {
  private final Trial trial;
  private final CompletableFuture<Void> loop;
  private final AtomicLong committed = new AtomicLong();
  private volatile boolean stopping;

  HandWrittenLoop(Trial trial) {
    this.trial = trial;
    loop = CompletableFuture.runAsync(this::run, work -> DaemonThreads.start("hand-written", work));
  }

  @Override
  public long committed() {
    if (loop.isDone()) {
      loop.join();
    }
    return committed.get();
  }

  @Override
  public void close() {
    stopping = true;
    loop.join();
  }

  private void run() {
    KafkaCluster cluster = trial.cluster();
    OrderWork work = new OrderWork(cluster.connection());
    String output = trial.output();
    try (KafkaConsumer<byte[], byte[]> consumer =
            cluster.consumer(Map.of("group.id", trial.name(), "fetch.max.wait.ms", "100"));
        Producer<byte[], byte[]> producer = cluster.producer(trial.name(), TopicLimits.DEFAULT)) {
      producer.initTransactions();
      consumer.assign(Positions.flat(cluster.earliest(List.of(trial.input()))).keySet());
      consumer.seekToBeginning(consumer.assignment());
      while (!stopping) {
        producer.beginTransaction();
        long read = 0;
        for (long end = System.nanoTime() + trial.step().toNanos(); System.nanoTime() - end < 0; ) {
          for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(5))) {
            trial.handled().run();
            read++;
            Future<?> unused = producer.send(outcome(work, output, record));
          }
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        consumer
            .assignment()
            .forEach(
                partition ->
                    offsets.put(partition, new OffsetAndMetadata(consumer.position(partition))));
        producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
        producer.commitTransaction();
        committed.addAndGet(read);
      }
    }
  }

  private ProducerRecord<byte[], byte[]> outcome(
      OrderWork work, String output, ConsumerRecord<byte[], byte[]> record) {
    try {
      OrderWork.Sale sale = work.checked(record.value());
      return new ProducerRecord<>(output, OrderWork.key(sale), work.value(sale));
    } catch (BadRecordException e) {
      return new ProducerRecord<>(
          trial.letters(),
          null,
          record.key(),
          record.value(),
          OrderWork.letterHeaders(e, record.partition(), record.offset()));
    }
  }
}
