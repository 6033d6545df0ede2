package dev.penstock.kafka.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.model.stream.StreamStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ProgressTest extends BrokerTestBase {
  @Test
  void s16AnUnusedPartitionDoesNotHoldTheWatermarkAndANewOneIsRead() throws Exception {
    topics(2);
    send(1);
    send(0, order(2, 1, Instant.now().plus(Duration.ofDays(1))));
    Launch job = start(definition("idle: 50ms"), copy);
    awaitStatus(name, status -> status.watermark().isPresent());
    assertThat(status().watermark()).contains(NOON.minusSeconds(10));

    admin.createPartitions(Map.of(in, NewPartitions.increaseTo(3))).all().get();
    send(2, order(3, 1, NOON.plusSeconds(60)));
    awaitStatus(name, status -> status.watermark().equals(Optional.of(NOON.plusSeconds(50))));
    stop(job);
    assertThat(written()).containsExactly(1, 2, 3);
  }

  @Test
  void s17APartitionWithAnUnreadBacklogIsNeverIdle() {
    topics(2);
    for (int i = 0; i < 8; i++) {
      send(0, order(i, 1, NOON.plusSeconds(3_600L + i)));
      send(1, order(i, 1, NOON.plusSeconds(i)));
    }
    List<Order> late = new CopyOnWriteArrayList<>();
    Launch job =
        start(
            definition("idle: 10ms"),
            stream ->
                stream.each(
                    "raw",
                    Order.class,
                    (order, to) -> {
                      // Each record outlasts a step and the idle time, while the other partition
                      // waits.
                      long until = System.nanoTime() + 25_000_000;
                      await(() -> System.nanoTime() - until > 0);
                      status()
                          .watermark()
                          .filter(order.placedAt()::isBefore)
                          .ifPresent(any -> late.add(order));
                    }));
    awaitStatus(name, status -> status.watermark().equals(Optional.of(NOON.plusSeconds(3_597))));
    awaitRead(16);
    stop(job);

    assertThat(late).isEmpty();
    assertThat(status().totals().letters()).isZero();
  }

  @Test
  void s21AQuietTransactionalTopicHasNoLagAndMakesNoSteps() throws Exception {
    topics(1);
    try (Producer<byte[], byte[]> upstream =
        producer(Map.of("transactional.id", name + ".upstream"))) {
      upstream.initTransactions();
      upstream.beginTransaction();
      send(upstream, new ProducerRecord<>(in, order(1, 1, NOON)));
      upstream.commitTransaction();
      upstream.beginTransaction();
      send(upstream, new ProducerRecord<>(in, order(2, 1, NOON)));
      upstream.abortTransaction();
    }
    Launch job = start();
    awaitStatus(
        name,
        status ->
            status.position().total() == 4
                && status.lag().filter(lag -> lag.offsets() == 0).isPresent());
    Optional<Long> head = status().head();
    await(() -> groupOffset() == 4);
    stop(job);

    assertThat(status().head()).isEqualTo(head);
    assertThat(written()).containsExactly(1);
  }

  @Test
  void s22AHandlerThatHangsIsStalledAndEndsOnAnInterrupt() {
    topics(1);
    send(1);
    Launch job =
        start(
            definition(),
            stream ->
                stream.each(
                    "raw",
                    Order.class,
                    (order, to) -> {
                      try {
                        new CountDownLatch(1).await();
                      } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                      }
                    }));
    awaitStatus(name, status -> status.health() == StreamStatus.StreamHealth.STALLED);
    assertThat(status().lag().orElseThrow().offsets()).isEqualTo(1);

    job.thread().interrupt();
    assertThat(job.ended().summary()).contains("thread was interrupted");
    assertThat(letters()).isEmpty();
  }

  @Test
  void aStreamInheritsTheWatermarkOfTheStreamThatItReads() {
    topics(1);
    String second = name + "-second";
    cluster.create(List.of(new NewTopic(second + ".out", 1, (short) 1)));
    send(1);
    // The second record moves the watermark and writes no row, so the rows alone do not show the
    // time.
    send(0, order(2, 1, NOON.plusSeconds(3_600)));
    start(
        definition(),
        stream ->
            stream.each(
                "raw",
                Order.class,
                (order, to) -> {
                  if (order.orderId() == 1) {
                    to.write("orders", order);
                  }
                }));
    awaitRead(2);

    start(
        load(
            """
            pipeline: %1$s
            owner: sales
            runtime: kafka
            stream: {step: 20ms, window: 1s}
            inputs: [{asset: orders}]
            outputs: [{asset: copies, topic: %1$s.out, connection: main}]
            """
                .formatted(second)),
        stream -> stream.each("orders", Order.class, (order, to) -> to.write("copies", order)));
    awaitStatus(second, status -> status.watermark().isPresent());

    assertThat(store.streams().status(second).watermark()).contains(NOON.plusSeconds(3_590));
    assertThat(settled(second + ".out")).hasSize(1);
  }

  private long groupOffset() {
    OffsetAndMetadata offset =
        admin
            .listConsumerGroupOffsets(name)
            .partitionsToOffsetAndMetadata()
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .get(new TopicPartition(in, 0));
    return offset == null ? -1 : offset.offset();
  }
}
