package dev.penstock.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.flink.internal.gate.GateOperator;
import dev.penstock.flink.internal.plan.StreamEnded;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.internal.client.RangeReader;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.view.LaunchReport;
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
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.JobListener;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A store, and a job on a cluster in this JVM that copies orders from one topic of the shared
 * broker to another.
 */
@Timeout(180)
abstract class FlinkTestBase {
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
            - {name: id, logicalType: integer, required: true}
            - name: amount
              logicalType: integer
              logicalTypeOptions: {minimum: 0}
              quality: [{id: few_sevens, metric: invalidValues, arguments: {validValues: [0, 1, 2, 3, 4, 5, 6]}, mustBeLessThan: 2}]
            - {name: at, logicalType: timestamp}
      """;

  /** An order. Two amounts above 6 in one window block a step, and one below 0 is a dead letter. */
  public record Order(long id, long amount, Instant at) {}

  /** What a job does between {@code FlinkStream.of} and {@code execute}. */
  interface JobBody {
    void build(StreamExecutionEnvironment env, FlinkStream stream) throws Exception;
  }

  /** A job, whose report is the one that its launcher would print. */
  record Launch(CompletableFuture<JobClient> submitted, CompletableFuture<LaunchReport> report) {
    LaunchReport ended() {
      return report.orTimeout(90, TimeUnit.SECONDS).join();
    }

    JobClient client() {
      return submitted.orTimeout(60, TimeUnit.SECONDS).join();
    }
  }

  static final JobBody COPY =
      (env, stream) -> stream.write("orders", stream.read("raw", Order.class));

  static {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache", "error");
  }

  final String name = "f" + UUID.randomUUID().toString().substring(0, 8);
  final String in = name + ".in";
  final String out = name + ".out";
  final StreamTopics own = new StreamTopics(name);
  final Map<String, String> variables =
      new HashMap<>(Map.of("PIPELINE_CONNECTION_MAIN", "kafka://" + KafkaServer.sharedAddress()));
  final KafkaCluster cluster =
      new KafkaCluster(KafkaConnection.of(new NamedConnections(Map.of(), variables), "main"));
  final Admin admin =
      Admin.create(new HashMap<String, Object>(cluster.connection().clientSettings()));
  final Producer<byte[], byte[]> producer = producer(Map.of());
  private final List<Launch> launches = new ArrayList<>();

  @TempDir Path folder;
  RuntimeStore store;

  @BeforeEach
  void open() throws IOException {
    Files.writeString(folder.resolve("orders.odcs.yaml"), CONTRACT);
    variables.put("PIPELINE_HOME", folder.toString());
    store = RuntimeStore.of(sqlite().open());
    define(yaml());
  }

  @AfterEach
  void close() throws Exception {
    launches.forEach(FlinkTestBase::cancel);
    store.close();
    producer.close(Duration.ZERO);
    admin
        .deleteTopics(
            admin.listTopics().names().get().stream().filter(it -> it.startsWith(name)).toList())
        .all()
        .get();
    admin.close(Duration.ZERO);
    cluster.close();
  }

  JdbcControlPlane.Builder sqlite() {
    return JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db"));
  }

  Producer<byte[], byte[]> producer(Map<String, String> more) {
    Map<String, Object> settings = new HashMap<>(cluster.connection().producerSettings());
    settings.putAll(more);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  void topics(int partitions) {
    cluster.create(
        List.of(new NewTopic(in, partitions, (short) 1), new NewTopic(out, 1, (short) 1)));
  }

  String yaml() {
    return """
        pipeline: %1$s
        owner: sales
        runtime: flink
        stream: {step: 200ms, window: 10m, lateness: 10s, idle: 500ms}
        inputs: [{asset: raw, topic: %1$s.in, connection: main, event_time: at}]
        outputs:
          - {asset: orders, topic: %1$s.out, connection: main, key: id, event_time: at, contract: orders.odcs.yaml}
        dead_letters: {max_rejected: 1000}
        """
        .formatted(name);
  }

  void define(String yaml) {
    try {
      Files.writeString(folder.resolve("pipeline.yaml"), yaml);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Launch start() {
    return start(COPY);
  }

  /** Each setting is Flink's, as {@code NAME=VALUE}. */
  Launch start(JobBody topology, String... settings) {
    Launch launch = new Launch(new CompletableFuture<>(), new CompletableFuture<>());
    DaemonThreads.start(
        "test-job",
        () ->
            launch
                .report()
                .completeAsync(() -> execute(topology, launch, settings), Runnable::run));
    launches.add(launch);
    return launch;
  }

  StreamExecutionEnvironment environment(String... settings) {
    Map<String, String> all =
        new HashMap<>(
            Map.of(
                "parallelism.default",
                "2",
                "restart-strategy.exponential-delay.initial-backoff",
                "50ms"));
    Stream.of(settings).map(it -> it.split("=", 2)).forEach(it -> all.put(it[0], it[1]));
    return StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(all));
  }

  FlinkStream stream(StreamExecutionEnvironment env) {
    return FlinkStream.of(
        env, new String[] {"--pipeline.definition=" + folder.resolve("pipeline.yaml")}, variables);
  }

  private LaunchReport execute(JobBody topology, Launch launch, String... settings) {
    try {
      StreamExecutionEnvironment env = environment(settings);
      topology.build(env, stream(env));
      env.registerJobListener(
          new JobListener() {
            @Override
            public void onJobSubmitted(JobClient job, Throwable failure) {
              launch.submitted().complete(job);
            }

            @Override
            public void onJobExecuted(JobExecutionResult result, Throwable failure) {}
          });
      List<String> report = env.execute().getAccumulatorResult(GateOperator.REPORT);
      return JsonCodec.read(report.get(0), LaunchReport.class);
    } catch (PipelineException e) {
      return LaunchReport.of(e);
    } catch (Exception e) {
      return ExceptionUtils.findThrowableSerializedAware(
              e, StreamEnded.class, getClass().getClassLoader())
          .map(StreamEnded::report)
          .orElseGet(
              () -> LaunchReport.refusal(ExitCode.RETRYABLE, ExceptionUtils.stringifyException(e)));
    }
  }

  static void cancel(Launch launch) {
    CompletableFuture.anyOf(launch.submitted(), launch.report()).join();
    try {
      if (!launch.report().isDone()) {
        var unused = launch.client().cancel();
      }
    } catch (IllegalStateException e) {
      // Its cluster has just shut down.
    }
    launch.ended();
  }

  void stop(Launch launch) {
    store.streams().stop(name, "the test is done");
    assertEnd(launch, ExitCode.OK);
  }

  static void assertEnd(Launch launch, ExitCode code, String... words) {
    LaunchReport report = launch.ended();
    assertThat(report.exitCode()).as(report.text()).isEqualTo(code);
    Stream.of(words).forEach(word -> assertThat(report.text()).contains(word));
  }

  void approve(String id) {
    try (ControlPlane other = sqlite().actor("approver").open()) {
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

  static String order(long id, long amount, Instant at) {
    return "{\"id\":%s,\"amount\":%s,\"at\":\"%s\"}".formatted(id, amount, at);
  }

  void send(long... ids) {
    LongStream.of(ids).forEach(id -> send(0, order(id, 1, NOON)));
  }

  void send(int partition, String value) {
    try {
      producer
          .send(
              new ProducerRecord<>(
                  in, partition, null, value == null ? null : value.getBytes(UTF_8)))
          .get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  /** What a consumer of committed records gets, once no transaction is open. */
  List<ConsumerRecord<byte[], byte[]>> records(String topic) {
    await(() -> cluster.ends(List.of(topic)).equals(cluster.logEnds(List.of(topic))));
    List<ConsumerRecord<byte[], byte[]>> all = new ArrayList<>();
    try (RangeReader reader = new RangeReader(cluster, Duration.ofSeconds(30))) {
      Positions.flat(cluster.ends(List.of(topic)))
          .forEach((partition, end) -> reader.read(partition, 0, end, all::add));
    }
    return all;
  }

  /** The keys in the output, sorted. */
  List<Integer> written() {
    return records(out).stream()
        .map(record -> Integer.valueOf(new String(record.key(), UTF_8)))
        .sorted()
        .toList();
  }

  List<String> values(String topic) {
    return records(topic).stream()
        .map(record -> record.value() == null ? "null" : new String(record.value(), UTF_8))
        .toList();
  }

  List<DeadLetterRecord> letters() {
    return records(own.deadLetters()).stream()
        .map(record -> DeadLetterRecord.read(record).orElseThrow())
        .toList();
  }

  void awaitRead(long records) {
    awaitStatus(status -> status.head().isPresent() && status.totals().read() >= records);
  }

  /** Fails at once if the last job that was started ends first. */
  void awaitStatus(Predicate<StreamStatus> condition) {
    Launch last = launches.get(launches.size() - 1);
    await(
        () -> {
          boolean ended = last.report().isDone();
          boolean met =
              store.streams().list().stream()
                  .anyMatch(it -> it.pipelineId().equals(name) && condition.test(it));
          assertThat(ended && !met).as(() -> "The job has ended: " + last.ended().text()).isFalse();
          return met;
        });
  }

  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(75).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left for the condition").isPositive();
      LockSupport.parkNanos(50_000_000);
    }
  }

  /** Sends records in one transaction, so that a source gets them in one fetch. */
  void inOneStep(String... values) {
    try (Producer<byte[], byte[]> together = producer(Map.of("transactional.id", name + "-feed"))) {
      together.initTransactions();
      together.beginTransaction();
      for (String value : values) {
        var unused = together.send(new ProducerRecord<>(in, 0, null, value.getBytes(UTF_8)));
      }
      together.commitTransaction();
    }
  }
}
