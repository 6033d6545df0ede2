package dev.penstock.kafka.internal.client;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.FailureClassifier;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Asks a cluster about its topics, and opens clients to it. Thread-safe.
 *
 * <p>A call that fails throws a {@link JobFailure} whose message names the cause and holds no
 * secret. It is retryable if the cluster did not answer.
 */
public final class KafkaCluster implements AutoCloseable {
  private static final String TIMEOUT_MILLIS = "30000";

  private final KafkaConnection connection;
  private final Admin admin;

  /** A topic's id, and how many partitions it has. */
  public record TopicShape(String id, int partitions) {}

  public KafkaCluster(KafkaConnection connection) {
    this.connection = connection;
    Map<String, Object> settings = new HashMap<>(connection.clientSettings());
    settings.putIfAbsent(
        "default.api.timeout.ms", settings.getOrDefault("request.timeout.ms", TIMEOUT_MILLIS));
    admin = open(() -> Admin.create(settings));
  }

  public KafkaConnection connection() {
    return connection;
  }

  /** A consumer of committed records, which belongs to no group. Close it with {@link #discard}. */
  public KafkaConsumer<byte[], byte[]> consumer() {
    return consumer(Map.of());
  }

  /** As {@link #consumer()}, with some settings replaced. */
  public KafkaConsumer<byte[], byte[]> consumer(Map<String, String> more) {
    Map<String, Object> settings = new HashMap<>(connection.consumerSettings());
    settings.putAll(more);
    return open(
        () ->
            new KafkaConsumer<>(
                settings, new ByteArrayDeserializer(), new ByteArrayDeserializer()));
  }

  /** A transactional producer, which has yet to fence earlier ones. */
  public KafkaProducer<byte[], byte[]> producer(String transactionalId, TopicLimits smallest) {
    return open(
        () -> {
          Map<String, Object> settings = new HashMap<>(connection.transactionSettings(smallest));
          settings.put("transactional.id", transactionalId);
          return new KafkaProducer<>(
              settings, new ByteArraySerializer(), new ByteArraySerializer());
        });
  }

  /** Closes a client without waiting for the cluster, also on a thread that is interrupted. */
  public static void discard(KafkaConsumer<?, ?> consumer) {
    uninterrupted(() -> consumer.close(Duration.ZERO));
  }

  /**
   * As {@link #discard(KafkaConsumer)}. An open transaction is left to the next producer, or to its
   * timeout.
   */
  public static void discard(Producer<?, ?> producer) {
    uninterrupted(() -> producer.close(Duration.ZERO));
  }

  /** Those of the topics that exist, by name. */
  public Map<String, TopicShape> find(Collection<String> topics) {
    Map<String, TopicShape> found = new TreeMap<>();
    admin
        .describeTopics(topics)
        .topicNameValues()
        .forEach(
            (topic, answer) -> {
              try {
                TopicDescription it = await("look up the topic " + topic, answer);
                found.put(topic, new TopicShape(it.topicId().toString(), it.partitions().size()));
              } catch (JobFailure e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
                  throw e;
                }
              }
            });
    return found;
  }

  /** As {@link #find}, and fails if one is missing. */
  public Map<String, TopicShape> describe(Collection<String> topics) {
    Map<String, TopicShape> found = find(topics);
    if (!found.keySet().containsAll(topics)) {
      // A broker that has just started, or just made a topic, may not know it yet.
      pause(Duration.ofMillis(500));
      found = find(topics);
    }
    for (String topic : topics) {
      if (!found.containsKey(topic)) {
        throw new JobFailure(
            FailureClass.CONFIG_OR_BUG,
            "Cannot use the topic %s: the connection '%s' has no such topic. Create it, or check %s."
                .formatted(topic, connection.name(), connection.variable()));
      }
    }
    return found;
  }

  /** The offsets of the oldest records that the topics still have. */
  public StreamPosition earliest(Collection<String> topics) {
    return offsets(describe(topics), OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /** The last stable offsets, at which open transactions begin. */
  public StreamPosition ends(Collection<String> topics) {
    return ends(describe(topics));
  }

  public StreamPosition ends(Map<String, TopicShape> topics) {
    return offsets(topics, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
  }

  /** The offsets after the last records, which may belong to open transactions. */
  public StreamPosition logEnds(Collection<String> topics) {
    return logEnds(describe(topics));
  }

  public StreamPosition logEnds(Map<String, TopicShape> topics) {
    return offsets(topics, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
  }

  /**
   * The first offsets whose timestamps are at or after a time, or the ends where there are none.
   */
  public StreamPosition at(Collection<String> topics, Instant time) {
    Map<String, TopicShape> shapes = describe(topics);
    StreamPosition ends = offsets(shapes, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    StreamPosition found =
        offsets(
            shapes,
            OffsetSpec.forTimestamp(Math.max(0, time.toEpochMilli())),
            IsolationLevel.READ_COMMITTED);
    return Positions.map(
        ends,
        (partition, end) ->
            Positions.offset(found, partition).filter(offset -> offset >= 0).orElse(end));
  }

  /** The timestamp of the oldest record in each partition that has one. */
  public Map<TopicPartition, Instant> oldestTimes(Collection<String> topics) {
    Map<TopicPartition, Instant> times = new HashMap<>();
    listOffsets(describe(topics), OffsetSpec.forTimestamp(0), IsolationLevel.READ_COMMITTED)
        .forEach(
            (partition, found) -> {
              if (found.offset() >= 0) {
                times.put(partition, Instant.ofEpochMilli(found.timestamp()));
              }
            });
    return times;
  }

  public Map<String, TopicLimits> limits(Collection<String> topics) {
    Map<String, TopicLimits> limits = new TreeMap<>();
    admin
        .describeConfigs(
            topics.stream().map(it -> new ConfigResource(ConfigResource.Type.TOPIC, it)).toList())
        .values()
        .forEach(
            (topic, answer) -> {
              Config config = await("read the settings of the topic " + topic.name(), answer);
              int bytes =
                  Integer.parseInt(config.get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG).value());
              limits.put(
                  topic.name(),
                  new TopicLimits(
                      Math.min(bytes, KafkaConnection.MAX_RECORD_BYTES),
                      config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value().contains("compact")));
            });
    return limits;
  }

  /** Creates topics, unless somebody else just has, and waits until they can be seen. */
  public void create(List<NewTopic> topics) {
    admin
        .createTopics(topics)
        .values()
        .forEach(
            (topic, answer) -> {
              try {
                await("create the topic " + topic, answer);
              } catch (JobFailure e) {
                if (!(e.getCause() instanceof TopicExistsException)) {
                  throw e;
                }
              }
            });
    List<String> names = topics.stream().map(NewTopic::name).toList();
    for (int i = 0; i < 400 && find(names).size() < names.size(); i++) {
      pause(Duration.ofMillis(25));
    }
  }

  /** The transactional ids, of those that we may see, that have an open transaction. */
  public List<String> openTransactions() {
    var ongoing = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING));
    return await("list the open transactions", admin.listTransactions(ongoing).all()).stream()
        .map(TransactionListing::transactionalId)
        .toList();
  }

  /** Fences the producers with these transactional ids, which aborts their open transactions. */
  public void abort(Collection<String> transactionalIds) {
    await("abort open transactions", admin.fenceProducers(transactionalIds).all());
  }

  /**
   * Whether the broker knows that a producer's transaction has committed. A producer that resumes
   * one may raise the epoch right after its commit, which leaves the id empty at the next epoch. An
   * abort from outside raises the epoch itself, so the id is then empty only at a later one.
   */
  public boolean hasCommitted(String transactionalId, long producerId, int epoch) {
    try {
      TransactionDescription last =
          await(
              "look up the transaction " + transactionalId,
              admin.describeTransactions(List.of(transactionalId)).description(transactionalId));
      return last.state() == TransactionState.COMPLETE_COMMIT
          || last.state() == TransactionState.PREPARE_COMMIT
          || (last.state() == TransactionState.EMPTY
              && last.producerId() == producerId
              && last.producerEpoch() == epoch + 1);
    } catch (JobFailure e) {
      if (e.getCause() instanceof TransactionalIdNotFoundException) {
        return false;
      }
      throw e;
    }
  }

  /** Shows a position as the offsets of a consumer group, for monitoring tools. */
  public void mirror(String group, StreamPosition position, Duration timeout) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    Positions.flat(position)
        .forEach((partition, offset) -> offsets.put(partition, new OffsetAndMetadata(offset)));
    var options = new AlterConsumerGroupOffsetsOptions().timeoutMs((int) timeout.toMillis());
    await(
        "set the offsets of the consumer group " + group,
        admin.alterConsumerGroupOffsets(group, offsets, options).all());
  }

  /** The offsets that a consumer group has committed. */
  public Map<TopicPartition, Long> offsetsOf(String group) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(
            "read the offsets of the consumer group " + group,
            admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, offset) -> {
              if (offset != null) {
                offsets.put(partition, offset.offset());
              }
            });
    return offsets;
  }

  /** How many consumers are in a group. One that does not exist has none. */
  public int members(String group) {
    try {
      return requireNonNull(
              await(
                      "look up the consumer group " + group,
                      admin.describeConsumerGroups(List.of(group)).all())
                  .get(group))
          .members()
          .size();
    } catch (JobFailure e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return 0;
      }
      throw e;
    }
  }

  /**
   * Explains what a client of this cluster threw.
   *
   * @param action such as "read the topic orders"
   */
  public JobFailure failure(String action, Throwable thrown) {
    List<Throwable> causes = CauseChain.of(thrown);
    FailureClass kind =
        CauseChain.include(thrown, RetriableException.class)
            ? FailureClass.TRANSIENT
            : FailureAnalysis.classify(thrown, FailureClassifier.Phase.CONNECT, false)
                .orElse(FailureClass.CONFIG_OR_BUG);
    String wayOut = FailureAdvice.of(connection, thrown, kind.isRetryable());

    Throwable root = causes.get(causes.size() - 1);
    // An error of JAAS syntax quotes the word at fault, which may be part of a password.
    String detail =
        String.valueOf(root.getMessage()).contains("JAAS config")
            ? "sasl.jaas.config is malformed or missing"
            : connection
                .redactor()
                .apply(root.getClass().getSimpleName() + ": " + root.getMessage());
    return new JobFailure(
        kind,
        "Cannot %s on the connection '%s': %s. %s"
            .formatted(
                action,
                connection.name(),
                SafeText.shorten(detail, 400).replaceFirst("[.\\s]+$", ""),
                wayOut),
        root instanceof ApiException ? root : null);
  }

  @Override
  public void close() {
    uninterrupted(() -> admin.close(Duration.ZERO));
  }

  private StreamPosition offsets(
      Map<String, TopicShape> topics, OffsetSpec which, IsolationLevel isolation) {
    Map<String, Map<Integer, Long>> offsets = new TreeMap<>();
    listOffsets(topics, which, isolation)
        .forEach(
            (partition, found) ->
                offsets
                    .computeIfAbsent(partition.topic(), any -> new TreeMap<>())
                    .put(partition.partition(), found.offset()));
    Map<String, StreamPosition.TopicOffsets> position = new TreeMap<>();
    topics.forEach(
        (topic, shape) ->
            position.put(
                topic,
                new StreamPosition.TopicOffsets(
                    shape.id(), offsets.getOrDefault(topic, Map.of()))));
    return new StreamPosition(position);
  }

  private Map<TopicPartition, ListOffsetsResult.ListOffsetsResultInfo> listOffsets(
      Map<String, TopicShape> topics, OffsetSpec which, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
    topics.forEach(
        (topic, shape) ->
            IntStream.range(0, shape.partitions())
                .forEach(i -> asked.put(new TopicPartition(topic, i), which)));
    return await(
        "list the offsets of " + String.join(", ", topics.keySet()),
        admin.listOffsets(asked, new ListOffsetsOptions(isolation)).all());
  }

  private <T> T open(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException | IllegalArgumentException e) {
      throw failure("open a client", e);
    }
  }

  private <T> T await(String action, KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw failure(action, e);
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private static void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private static void uninterrupted(Runnable close) {
    boolean interrupted = Thread.interrupted();
    try {
      close.run();
    } catch (KafkaException e) {
      // The client is of no more use, and its threads are daemons.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
