package dev.penstock.spark.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.quality.DataContract;
import dev.penstock.quality.Property;
import dev.penstock.quality.Rule;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.spark.LocalSpark;
import dev.penstock.spark.SparkStream;
import dev.penstock.spark.internal.sink.iceberg.Lake;
import dev.penstock.spark.internal.sink.iceberg.PlainDisk;
import dev.penstock.support.KafkaServer;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A stream of cases from a topic of two partitions, with a store and a home of its own. */
abstract class OnSparkStream {
  static final StructType CASE =
      (StructType) DataType.fromDDL("id bigint, at timestamp, note string");
  static final Instant NOON = Instant.parse("2026-07-03T12:00:00Z");
  static final String INPUT = "raw.cases";
  static final String OUTPUT = "gold.cases";

  /** A negative id breaks a row rule, and a second null note in the window breaks a window rule. */
  static final String CONTRACT =
      DataContract.builder("cases")
          .property(Property.integer("id").required().minimum(0))
          .property(Property.timestamp("at"))
          .property(Property.string("note").rule(Rule.nullValues().mustBeLessThan(2)))
          .build()
          .toYaml();

  enum SinkKind {
    FOLDER,
    ICEBERG,
    POSTGRES,
    TOPIC
  }

  /** The code of a stream's job. */
  interface StreamLogic {
    void run(SparkStream stream) throws Exception;
  }

  final String name = "spark_" + UUID.randomUUID().toString().substring(0, 8);
  final String broker = KafkaServer.sharedAddress();
  final SparkSession spark = LocalSpark.get();
  final Map<String, String> variables =
      new HashMap<>(
          Map.of("OPENLINEAGE_DISABLED", "true", "PIPELINE_CONNECTION_MAIN", "kafka://" + broker));
  final Admin admin = Admin.create(Map.of("bootstrap.servers", broker));
  final KafkaProducer<byte[], byte[]> producer =
      new KafkaProducer<>(
          Map.of("bootstrap.servers", broker),
          new ByteArraySerializer(),
          new ByteArraySerializer());
  final List<StepSubmission> steps = new CopyOnWriteArrayList<>();
  private final List<StoreTrap> traps = new ArrayList<>();
  private final List<CompletableFuture<RunResult>> launches = new ArrayList<>();

  @TempDir Path folder;
  SqliteFixture fixture;
  ControlPlane store;
  SinkKind sink = SinkKind.FOLDER;
  String settings = "lateness: 0s";
  String inputKeys = "event_time: at";
  String outputs = "";
  String lease = "10m";
  String zone = "UTC";
  String step = "100ms";
  StreamLogic logic = stream -> stream.write(OUTPUT, stream.read(INPUT, CASE));

  @BeforeEach
  void open() throws Exception {
    fixture = new SqliteFixture(folder);
    store = fixture.connect("operator");
    Files.writeString(folder.resolve("cases.odcs.yaml"), CONTRACT);
    createTopic(name);
    use(SinkKind.FOLDER);
  }

  @AfterEach
  void close() throws Exception {
    traps.forEach(StoreTrap::wake);
    streams().list().stream()
        .filter(
            it ->
                it.health() != StreamStatus.StreamHealth.STOPPED
                    && store.runs().find(it.runId()).orElseThrow().status() == RunStatus.RUNNING)
        .forEach(it -> streams().stop(it.pipelineId(), "the test is over"));
    for (CompletableFuture<RunResult> launch : launches) {
      launch.handle((result, failure) -> true).get(1, TimeUnit.MINUTES);
    }
    store.close();
    producer.close();
    admin
        .deleteTopics(
            admin.listTopics().names().get().stream().filter(it -> it.startsWith(name)).toList())
        .all()
        .get();
    admin.close();
  }

  void createTopic(String topic) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, 2, (short) 1))).all().get();
  }

  /** Makes the output, to which each step adds rows. */
  void use(SinkKind kind) throws Exception {
    sink = kind;
    switch (kind) {
      case FOLDER -> output("location: out");
      case TOPIC -> {
        createTopic(name + "_out");
        output("topic: %s_out, connection: main, key: id".formatted(name));
      }
      case ICEBERG -> {
        Lake.create(
            table(), SparkSchemaUtil.convert(CASE), PartitionSpec.unpartitioned(), Map.of());
        output("sink: iceberg, table: %s, mode: append".formatted(table()));
      }
      case POSTGRES -> {
        PostgresServer.execute("postgres", "CREATE DATABASE " + name);
        PostgresServer.execute(
            name, "CREATE TABLE cases (id bigint, at timestamptz, note varchar(20))");
        variables.put("PIPELINE_CONNECTION_DB", PostgresServer.url(name));
        output("table: public.cases, connection: db, mode: append");
      }
    }
  }

  void output(String keys) {
    outputs = "{asset: %s, event_time: at, contract: cases.odcs.yaml, %s}".formatted(OUTPUT, keys);
  }

  String table() {
    return Lake.name(folder, OUTPUT);
  }

  Definition definition() throws IOException {
    return load(
        """
        pipeline: %1$s
        owner: tests
        runtime: spark
        schedule: {timezone: %8$s}
        runtime_config: {max_attempts: 100, lease: %5$s}
        stream: {step: %6$s, max_lag: %7$s, %2$s}
        inputs: [{asset: raw.cases, topic: %1$s, connection: main, %3$s}]
        outputs: [%4$s]
        """
            .formatted(
                name,
                settings,
                inputKeys,
                outputs,
                lease,
                step,
                step.equals("100ms") ? "1s" : "5m",
                zone));
  }

  Definition load(String yaml) throws IOException {
    return Definition.load(Files.writeString(folder.resolve("pipeline.yaml"), yaml));
  }

  PipelineRuntime runtime(ControlPlane on) {
    return PipelineRuntime.builder(on).home(folder.resolve("home")).variables(variables).build();
  }

  CompletableFuture<RunResult> launch() throws IOException {
    return launch(new StoreTrap(null, steps::add));
  }

  CompletableFuture<RunResult> launch(StoreTrap trap) throws IOException {
    traps.add(trap);
    return launch(trap.around(store));
  }

  private CompletableFuture<RunResult> launch(ControlPlane on) throws IOException {
    RunRequest request = RunRequest.builder(definition()).build();
    StreamLogic code = logic;
    // Jobs in other JVMs would not know of each other's queries, and Spark would not stop them.
    spark.sharedState().activeStreamingQueries().clear();
    SparkSession session = spark.newSession();
    session.conf().set("fs.file.impl", PlainDisk.class.getName());
    session.conf().set("fs.file.impl.disable.cache", true);
    session.conf().set("spark.sql.streaming.checkpointFileManagerClass", CHECKPOINT_FILES);
    CompletableFuture<RunResult> result =
        CompletableFuture.supplyAsync(
            () -> {
              SparkSession.setActiveSession(session);
              if (sink == SinkKind.ICEBERG) {
                Lake.configure();
              }
              return runtime(on).execute(request, run -> code.run(SparkStream.of(run, session)));
            },
            work -> DaemonThreads.start("stream-job", work));
    launches.add(result);
    return result;
  }

  /** The default starts a process for each file. Spark 4 has moved the class. */
  private static final String CHECKPOINT_FILES =
      "org.apache.spark.sql.execution.streaming."
          + (LocalSpark.get().version().startsWith("3") ? "" : "checkpointing.")
          + "FileSystemBasedCheckpointFileManager";

  /** Waits until the trap holds the job, and lets its lease run out. */
  void awaitFrozen(CompletableFuture<RunResult> job, StoreTrap trap) {
    await(job, "the trap", trap.sprung::isDone);
    fixture.setTime(fixture.instant().plus(Duration.ofHours(1)));
  }

  /** Waits until the stream has committed this many records in all. */
  void awaitRead(CompletableFuture<RunResult> job, long records) {
    await(
        job,
        records + " records",
        () -> streams().list().stream().anyMatch(it -> it.totals().read() >= records));
    assertThat(status().totals().read()).isEqualTo(records);
  }

  void await(CompletableFuture<RunResult> job, String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (job.isDone() && !condition.getAsBoolean()) {
        fail(
            "The job ended before " + what + ": " + job.join().summary(),
            job.join().cause().orElse(null));
      }
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as("the wait for %s", what)
          .isLessThan(Duration.ofMinutes(2));
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(25));
    }
  }

  static RunResult end(CompletableFuture<RunResult> job, ExitCode expected) {
    RunResult result = job.orTimeout(2, TimeUnit.MINUTES).join();
    if (result.exitCode() != expected) {
      fail("Expected " + expected + ", but: " + result.summary(), result.cause().orElse(null));
    }
    return result;
  }

  void stop(CompletableFuture<RunResult> job) {
    streams().stop(name, "enough");
    end(job, ExitCode.OK);
  }

  /** Runs the stream until it has committed this many records in all. */
  void runUntil(long records) throws IOException {
    CompletableFuture<RunResult> job = launch();
    awaitRead(job, records);
    stop(job);
  }

  void approve(String approvalId) {
    try (ControlPlane other = fixture.connect("approver")) {
      runtime(other).approve(approvalId, "known");
    }
  }

  void reset(ResetTarget target) {
    approve(streams().reset(name, target, "it cannot go on").id());
  }

  void allowNegativeIds() throws IOException {
    Files.writeString(
        folder.resolve("cases.odcs.yaml"), CONTRACT.replace("minimum: 0", "minimum: -100"));
  }

  StreamOperations operations() {
    return new StreamOperations(
        RuntimeStore.of(store), new NamedConnections(Map.of(), variables), name);
  }

  StreamStore streams() {
    return RuntimeStore.of(store).streams();
  }

  StreamStatus status() {
    return streams().status(name);
  }

  static String json(long id, Instant at, String note) {
    return "{\"id\": %s, \"at\": \"%s\", \"note\": %s}"
        .formatted(id, at, note == null ? null : '"' + note + '"');
  }

  /** Sends cases that happen at noon, to the partitions in turn. */
  void send(long... ids) {
    LongStream.of(ids).forEach(id -> sendTo(Math.floorMod(id, 2), json(id, NOON, "fine")));
  }

  void sendTo(int partition, String... values) {
    for (String value : values) {
      var unused =
          producer.send(
              new ProducerRecord<>(
                  name, partition, null, value == null ? null : value.getBytes(UTF_8)));
    }
    producer.flush();
  }

  /** The output, as a reader who knows nothing of Penstock gets it. */
  Dataset<Row> published() {
    return switch (sink) {
      case FOLDER -> spark.read().schema(CASE).parquet(folder.resolve("out").toString());
      case ICEBERG -> {
        spark.catalog().refreshTable(table());
        yield spark.table(table());
      }
      case POSTGRES -> spark.read().jdbc(PostgresServer.url(name), "cases", new Properties());
      case TOPIC ->
          spark
              .read()
              .schema(CASE)
              .json(
                  spark.createDataset(
                      records(name + "_out").stream().map(ConsumerRecord::value).toList(),
                      Encoders.STRING()));
    };
  }

  static List<Long> ids(Dataset<Row> rows) {
    return rows.select("id").collectAsList().stream().map(row -> row.getLong(0)).sorted().toList();
  }

  List<ConsumerRecord<String, String>> letters() {
    return records(name + ".dead-letters");
  }

  static String headers(ConsumerRecord<String, String> letter) {
    return Stream.of(letter.headers().toArray())
        .map(it -> it.key() + "=" + new String(it.value(), UTF_8))
        .collect(Collectors.joining("\n"));
  }

  List<ConsumerRecord<String, String>> records(String topic) {
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                broker,
                "isolation.level",
                "read_committed",
                "fetch.max.wait.ms",
                10),
            new StringDeserializer(),
            new StringDeserializer())) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(it -> new TopicPartition(topic, it.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      List<ConsumerRecord<String, String>> all = new ArrayList<>();
      while (partitions.stream().anyMatch(it -> consumer.position(it) < ends.get(it))) {
        consumer.poll(Duration.ofMillis(100)).forEach(all::add);
      }
      return all;
    }
  }

  /** Counts the cases in windows of an hour, of which one starts with each slide. */
  static Dataset<Row> counts(Dataset<Row> cases, String slide) {
    return cases
        .withWatermark("at", "10 minutes")
        .groupBy(functions.window(functions.col("at"), "1 hour", slide))
        .count()
        .selectExpr("count AS id", "window_time(window) AS at", "'hour' AS note");
  }

  static Instant after(long minutes) {
    return NOON.plus(Duration.ofMinutes(minutes));
  }

  void sendToBoth(Instant time) {
    sendTo(0, json(3, time, "fine"));
    sendTo(1, json(3, time, "fine"));
  }

  void awaitWatermark(CompletableFuture<RunResult> job, Instant time) {
    await(
        job,
        "the watermark " + time,
        () -> streams().list().stream().anyMatch(it -> it.watermark().equals(Optional.of(time))));
  }
}
