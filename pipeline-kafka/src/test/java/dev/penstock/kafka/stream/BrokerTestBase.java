package dev.penstock.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.RangeReader;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.support.KafkaServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A store, and a stream that copies orders from one topic of the shared broker to another. */
@Timeout(120)
abstract class BrokerTestBase {
  static final Instant NOON = Instant.parse("2024-03-01T12:00:00Z");
  static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: orders
      version: 1.0.0
      status: active
      schema:
        - name: orders
          properties:
            - {name: order_id, logicalType: integer, required: true}
            - name: amount
              logicalType: integer
              logicalTypeOptions: {minimum: 0}
              quality: [{id: not_too_much, type: custom, engine: penstock, implementation: {metric: max, mustBeLessThan: 1000}}]
            - {name: placed_at, logicalType: timestamp}
      """;

  record Order(long orderId, long amount, Instant placedAt) {}

  final String name = "k" + UUID.randomUUID().toString().substring(0, 13);
  final String in = name + ".in";
  final String out = name + ".out";
  final StreamTopics own = new StreamTopics(name);
  final Map<String, String> variables =
      new HashMap<>(Map.of("PIPELINE_CONNECTION_MAIN", "kafka://" + KafkaServer.sharedAddress()));
  final StreamJob copy =
      stream -> stream.each("raw", Order.class, (order, to) -> to.write("orders", order));
  final KafkaCluster cluster =
      new KafkaCluster(KafkaConnection.of(new NamedConnections(Map.of(), variables), "main"));
  final Admin admin =
      Admin.create(new HashMap<String, Object>(cluster.connection().clientSettings()));
  final Producer<byte[], byte[]> producer = producer(Map.of("compression.type", "gzip"));
  private final List<Launch> launches = new ArrayList<>();

  @TempDir Path folder;
  RuntimeStore store;

  /** A job on a thread of its own. */
  record Launch(Thread thread, CompletableFuture<RunResult> result) {
    RunResult ended() {
      return result.orTimeout(60, TimeUnit.SECONDS).join();
    }
  }

  static {
    System.setProperty("org.slf4j.simpleLogger.log.org.apache.kafka", "error");
  }

  @BeforeEach
  void open() throws IOException {
    Files.writeString(folder.resolve("orders.odcs.yaml"), CONTRACT);
    store = RuntimeStore.of(sqlite("store").open());
  }

  @AfterEach
  void close() throws Exception {
    launches.forEach(launch -> launch.thread().interrupt());
    DaemonThreads.join(launches.stream().map(Launch::thread).toList(), Duration.ofSeconds(10));
    store.close();
    producer.close(Duration.ZERO);
    SharedTopics.delete(admin, name);
    admin.close(Duration.ZERO);
    cluster.close();
  }

  JdbcControlPlane.Builder sqlite(String file) {
    return JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve(file + ".db"));
  }

  Producer<byte[], byte[]> producer(Map<String, String> more) {
    Map<String, Object> settings = new HashMap<>(cluster.connection().producerSettings());
    settings.put("retry.backoff.ms", "10");
    settings.putAll(more);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  void topics(int partitions) {
    cluster.create(
        List.of(new NewTopic(in, partitions, (short) 1), new NewTopic(out, 1, (short) 1)));
  }

  void recreate(String topic) throws Exception {
    String id = requireNonNull(cluster.describe(List.of(topic)).get(topic)).id();
    admin.deleteTopics(List.of(topic)).all().get();
    await(() -> cluster.find(List.of(topic)).isEmpty());
    cluster.create(List.of(new NewTopic(topic, 1, (short) 1)));
    assertThat(requireNonNull(cluster.describe(List.of(topic)).get(topic)).id()).isNotEqualTo(id);
  }

  Definition definition() {
    return definition("");
  }

  /** The usual definition with further settings under {@code stream}. */
  Definition definition(String settings) {
    return load(yaml(settings));
  }

  String yaml(String settings) {
    return """
        pipeline: %1$s
        owner: sales
        runtime: kafka
        stream: {step: 20ms, window: 1s, lateness: 10s, %2$s}
        inputs: [{asset: raw, topic: %1$s.in, connection: main, event_time: placed_at}]
        outputs: [{asset: orders, topic: %1$s.out, connection: main, key: order_id, event_time: placed_at, contract: orders.odcs.yaml}]
        dead_letters: {max_rejected: 1000}
        """
        .formatted(name, settings);
  }

  Definition load(String yaml) {
    try {
      return Definition.load(Files.writeString(folder.resolve("pipeline.yaml"), yaml));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Launch start() {
    return start(definition(), copy);
  }

  Launch start(Definition definition, StreamJob job) {
    return start(store, definition, Streaming.job(job));
  }

  Launch start(ControlPlane on, Definition definition, Job job) {
    PipelineRuntime runtime = PipelineRuntime.builder(on).home(folder).variables(variables).build();
    CompletableFuture<RunResult> result = new CompletableFuture<>();
    Thread thread =
        DaemonThreads.start(
            "test-job",
            () ->
                result.completeAsync(
                    () -> runtime.execute(RunRequest.builder(definition).build(), job),
                    Runnable::run));
    launches.add(new Launch(thread, result));
    return launches.get(launches.size() - 1);
  }

  void stop(Launch launch) {
    store.streams().stop(name, "the test is done");
    RunResult result = launch.ended();
    assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
  }

  void approve(String id) {
    try (ControlPlane other = sqlite("store").actor("approver").open()) {
      PipelineRuntime.builder(other)
          .home(folder)
          .variables(variables)
          .build()
          .approve(id, "agreed");
    }
  }

  void reset(ResetTarget target) {
    approve(store.streams().reset(name, target, "for the test").id());
  }

  StreamOperations operations() {
    return new StreamOperations(store, new NamedConnections(Map.of(), variables), name);
  }

  StreamStatus status() {
    return store.streams().status(name);
  }

  static byte[] order(long id, long amount, Instant at) {
    return "{\"order_id\":%s,\"amount\":%s,\"placed_at\":\"%s\"}"
        .formatted(id, amount, at)
        .getBytes(UTF_8);
  }

  void send(long... ids) {
    LongStream.of(ids).forEach(id -> send(0, order(id, 1, NOON)));
  }

  void send(int partition, byte @Nullable [] value) {
    send(producer, new ProducerRecord<>(in, partition, null, value));
  }

  static RecordMetadata send(
      Producer<byte[], byte[]> through, ProducerRecord<byte[], byte[]> record) {
    try {
      return through.send(record).get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** What a consumer of committed records gets. */
  List<ConsumerRecord<byte[], byte[]>> records(String topic) {
    List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
    try (RangeReader reader = new RangeReader(cluster, Duration.ofSeconds(30))) {
      Positions.flat(cluster.ends(List.of(topic)))
          .forEach((partition, end) -> reader.read(partition, 0, end, all::add));
    }
    return all;
  }

  /**
   * As {@link #records}, once no transaction is open. The broker ends one a moment after its commit
   * has returned.
   */
  List<ConsumerRecord<byte[], byte[]>> settled(String topic) {
    await(() -> cluster.ends(List.of(topic)).equals(cluster.logEnds(List.of(topic))));
    return records(topic);
  }

  List<Integer> written() {
    return settled(out).stream()
        .map(record -> Integer.valueOf(new String(record.key(), UTF_8)))
        .toList();
  }

  List<DeadLetterRecord> letters() {
    return settled(own.deadLetters()).stream()
        .map(record -> DeadLetterRecord.read(record).orElseThrow())
        .toList();
  }

  void awaitRead(long records) {
    awaitStatus(name, status -> status.head().isPresent() && status.totals().read() >= records);
  }

  void awaitStatus(String pipeline, Predicate<StreamStatus> condition) {
    Launch last = launches.get(launches.size() - 1);
    await(
        () -> {
          boolean ended = last.result().isDone();
          boolean met =
              store.streams().list().stream()
                  .anyMatch(it -> it.pipelineId().equals(pipeline) && condition.test(it));
          assertThat(ended && !met)
              .as(() -> "The job has ended: " + last.ended().summary())
              .isFalse();
          return met;
        });
  }

  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left for the condition").isPositive();
      LockSupport.parkNanos(10_000_000);
    }
  }
}
