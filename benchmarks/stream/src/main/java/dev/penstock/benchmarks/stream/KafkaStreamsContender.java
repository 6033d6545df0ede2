package dev.penstock.benchmarks.stream;

import dev.penstock.kafka.internal.codec.BadRecordException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;

/**
 * Kafka Streams with {@code exactly_once_v2} and one thread, with the client settings that the
 * plain engine has.
 */
final class KafkaStreamsContender implements Contender {
  private final Trial trial;
  private final KafkaStreams streams;
  private final Admin admin;
  private final AtomicLong processed = new AtomicLong();
  private final long total;

  KafkaStreamsContender(Trial trial) {
    this.trial = trial;
    total = trial.cluster().ends(List.of(trial.input())).total();
    String servers = trial.cluster().connection().bootstrapServers();
    Topology topology =
        new Topology()
            .addSource("orders", trial.input())
            .addProcessor("price", Pricing::new, "orders")
            .addSink("sales", trial.output(), "price")
            .addSink("letters", trial.letters(), "price");
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "application.id",
            trial.name(),
            "bootstrap.servers",
            servers,
            "processing.guarantee",
            "exactly_once_v2",
            "commit.interval.ms",
            trial.step().toMillis(),
            "state.dir",
            trial.folder().resolve(trial.name()).toString(),
            "default.key.serde",
            Serdes.ByteArraySerde.class,
            "default.value.serde",
            Serdes.ByteArraySerde.class));
    settings.putAll(
        Map.of(
            "producer.batch.size", 131_072,
            "producer.buffer.memory", 64L << 20,
            "producer.retry.backoff.ms", 10,
            "producer.send.buffer.bytes", -1,
            "consumer.max.poll.records", 2_000,
            "consumer.fetch.max.wait.ms", 100,
            "consumer.receive.buffer.bytes", -1));
    admin = Admin.create(Map.<String, Object>of("bootstrap.servers", servers));
    streams = new KafkaStreams(topology, settings);
    streams.start();
  }

  /** The broker is asked only at the end, so that asking costs the run nothing. */
  @Override
  public long committed() throws InterruptedException, ExecutionException {
    return processed.get() < total
        ? 0
        : admin
            .listConsumerGroupOffsets(trial.name())
            .partitionsToOffsetAndMetadata()
            .get()
            .values()
            .stream()
            .mapToLong(OffsetAndMetadata::offset)
            .sum();
  }

  @Override
  public void close() {
    streams.close();
    admin.close();
  }

  private final class Pricing extends ContextualProcessor<byte[], byte[], byte[], byte[]> {
    private final OrderWork work = new OrderWork(trial.cluster().connection());

    @Override
    public void process(Record<byte[], byte[]> record) {
      trial.handled().run();
      processed.lazySet(processed.get() + 1);
      try {
        OrderWork.Sale sale = work.checked(record.value());
        context()
            .forward(
                new Record<>(OrderWork.key(sale), work.value(sale), record.timestamp()), "sales");
      } catch (BadRecordException e) {
        var from = context().recordMetadata().orElseThrow();
        context()
            .forward(
                record.withHeaders(OrderWork.letterHeaders(e, from.partition(), from.offset())),
                "letters");
      }
    }
  }
}
