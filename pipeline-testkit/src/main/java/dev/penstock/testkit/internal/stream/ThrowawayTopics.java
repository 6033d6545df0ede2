package dev.penstock.testkit.internal.stream;

import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.testkit.internal.sandbox.PolledWait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * The topics of one trial on a real broker, which are deleted afterwards. It writes and reads them
 * with plain Kafka clients, so that a fault in Penstock's own cannot hide itself.
 */
public final class ThrowawayTopics implements AutoCloseable {
  private final Map<String, Integer> partitions = new HashMap<>();
  private final Predicate<String> ofEngine;
  private final Admin admin;
  private final KafkaProducer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> consumer;

  /** Creates a stream's own topics, and the others with the given numbers of partitions. */
  public ThrowawayTopics(String broker, String pipelineId, Map<String, Integer> others) {
    StreamTopics own = new StreamTopics(pipelineId);
    // Kafka Streams and Beam make further topics when they start.
    ofEngine =
        Pattern.compile(Pattern.quote(pipelineId) + "(\\.progress|-.*-(changelog|repartition))")
            .asMatchPredicate();
    partitions.putAll(others);
    partitions.putAll(Map.of(own.deadLetters(), 1, own.retry(), 1, own.steps(), 2));
    admin = Admin.create(Map.of("bootstrap.servers", broker, "retry.backoff.ms", "10"));
    producer =
        new KafkaProducer<>(
            Map.of(
                "bootstrap.servers",
                broker,
                "linger.ms",
                "10000",
                "retry.backoff.ms",
                "10",
                "max.in.flight.requests.per.connection",
                "1"),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                broker,
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                "10",
                "retry.backoff.ms",
                "10",
                "allow.auto.create.topics",
                "false"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    try {
      await(
          admin
              .createTopics(
                  partitions.entrySet().stream()
                      .map(
                          it ->
                              new NewTopic(
                                      it.getKey(), Optional.of(it.getValue()), Optional.empty())
                                  .configs(
                                      Map.of(
                                          "cleanup.policy",
                                          it.getKey().equals(own.steps()) ? "compact" : "delete",
                                          "retention.ms",
                                          "-1")))
                      .toList())
              .all());
      PolledWait.until("the broker serves the new topics", this::areServed);
    } catch (RuntimeException | AssertionError e) {
      closeClients();
      throw e;
    }
  }

  /** Returns once the broker has all the records. */
  public void send(List<ProducerRecord<byte[], byte[]>> records) {
    List<? extends Future<?>> sent = records.stream().map(producer::send).toList();
    producer.flush();
    sent.forEach(ThrowawayTopics::await);
  }

  /** What a consumer with {@code read_committed} gets now. */
  public List<ConsumerRecord<byte[], byte[]>> visible(String topic) {
    List<TopicPartition> all = partitionsOf(topic);
    Map<TopicPartition, Long> ends = ends(all, IsolationLevel.READ_COMMITTED);
    consumer.assign(all);
    all.forEach(partition -> consumer.seek(partition, 0));
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    PolledWait.until(
        topic + " is read",
        () -> {
          while (ends.entrySet().stream()
              .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
            var polled = consumer.poll(Duration.ofMillis(10));
            if (polled.isEmpty()) {
              return false;
            }
            polled.forEach(records::add);
          }
          return true;
        });
    consumer.assign(List.of());
    return records;
  }

  /**
   * As {@link #visible}, once the topic has no open transaction. A commit ends one a little after
   * it returns.
   */
  public List<ConsumerRecord<byte[], byte[]>> settled(String topic) {
    List<TopicPartition> all = partitionsOf(topic);
    Map<TopicPartition, Long> written = ends(all, IsolationLevel.READ_UNCOMMITTED);
    PolledWait.until(
        topic + " has no open transaction",
        () ->
            ends(all, IsolationLevel.READ_COMMITTED).entrySet().stream()
                .allMatch(
                    stable -> stable.getValue() >= written.getOrDefault(stable.getKey(), 0L)));
    return visible(topic);
  }

  @Override
  public void close() {
    try {
      Set<String> names = new HashSet<>(partitions.keySet());
      await(admin.listTopics().names()).stream().filter(ofEngine).forEach(names::add);
      await(admin.deleteTopics(names).all());
    } finally {
      closeClients();
    }
  }

  /** The controller answers before the broker has opened the partitions. */
  private boolean areServed() {
    if (!await(admin.listTopics().names()).containsAll(partitions.keySet())) {
      return false;
    }
    List<TopicPartition> all =
        partitions.keySet().stream().flatMap(topic -> partitionsOf(topic).stream()).toList();
    return ends(all, IsolationLevel.READ_UNCOMMITTED).size() == all.size();
  }

  private List<TopicPartition> partitionsOf(String topic) {
    return IntStream.range(0, partitions.getOrDefault(topic, 0))
        .mapToObj(number -> new TopicPartition(topic, number))
        .toList();
  }

  private Map<TopicPartition, Long> ends(List<TopicPartition> all, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> latest = new HashMap<>();
    all.forEach(partition -> latest.put(partition, OffsetSpec.latest()));
    Map<TopicPartition, Long> ends = new HashMap<>();
    await(admin.listOffsets(latest, new ListOffsetsOptions(isolation)).all())
        .forEach((partition, end) -> ends.put(partition, end.offset()));
    return ends;
  }

  private void closeClients() {
    consumer.close();
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }

  private static <T extends @Nullable Object> T await(Future<T> call) {
    try {
      return call.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("Cannot manage the test's topics: " + e.getCause(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
