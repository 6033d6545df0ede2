package dev.penstock.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.Topics;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.Publication;
import dev.penstock.support.KafkaServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A stream of sales on an engine that commits by itself, and a daily job that reads it. */
@Timeout(600)
public abstract class RecordedStreamTestBase extends BrokerTestBase {
  protected static final Instant DAY = NOON.truncatedTo(ChronoUnit.DAYS);

  final List<Long> daily = new ArrayList<>();
  private final List<Process> children = new ArrayList<>();
  private @Nullable Launch running;
  private String extraJars = "";

  /** The engine's name in a definition. */
  protected abstract String runtime();

  /**
   * A job that writes each sale of {@code raw} to {@code orders}, after a shuffle and {@link
   * Sale#handled}.
   */
  protected abstract Job copying();

  /**
   * Runs {@link #copying} in a child JVM. The arguments are a test's class, its folder, and a call
   * of the store at which to die.
   */
  public static void main(String[] args) throws Exception {
    var maker =
        Class.forName(args[0]).asSubclass(RecordedStreamTestBase.class).getDeclaredConstructor();
    maker.setAccessible(true);
    RecordedStreamTestBase test = maker.newInstance();
    test.folder = Path.of(args[1]);
    RuntimeStore real = RuntimeStore.of(test.sqlite("store").open());
    Definition definition = Definition.load(test.folder.resolve("pipeline.yaml"));
    RuntimeStore store =
        WatchedStore.of(
            real,
            call -> {
              if (call.equals(args[2])
                  && real.streams().peek(definition.pipelineId()).state().totals().read() > 0) {
                Runtime.getRuntime().halt(9);
              }
            });
    Runtime.getRuntime()
        .halt(test.start(store, definition, test.copying()).result().join().exitCode().value());
  }

  @AfterEach
  void endWorkers() {
    Sale.hold.countDown();
    children.forEach(Process::destroyForcibly);
  }

  @Override
  String yaml(String settings) {
    return super.yaml(settings)
        .replace(
            "runtime: kafka",
            "runtime: " + runtime() + "\nruntime_config: {lease: 4s, max_attempts: 9}")
        .replace("step: 20ms", "step: 100ms, idle: 300ms, window_rules: afterwards");
  }

  protected final String pipelineId() {
    return name;
  }

  protected final Path home() {
    return folder;
  }

  protected final KafkaCluster kafka() {
    return cluster;
  }

  protected final StreamStatus standing() {
    return status();
  }

  protected final void createTopics(int partitions) {
    topics(partitions);
  }

  /** Sends sales to partition 0, each with its id as its key. */
  protected final void sell(Instant at, long amount, long... ids) {
    LongStream.of(ids).forEach(id -> produce(Long.toString(id), order(id, amount, at)));
  }

  protected final void produce(String key, byte @Nullable [] value) {
    send(producer, new ProducerRecord<>(in, 0, key.getBytes(UTF_8), value));
  }

  protected final void launch(Job job) {
    running = start(store, definition(), job);
  }

  protected final void finish() {
    stop(Objects.requireNonNull(running));
  }

  /** Launches a job that must not succeed, and returns what it says. */
  protected final String refusal(Job job) {
    RunResult result = start(store, definition(), job).ended();
    assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.FAILED);
    return result.run().failure().orElseThrow().message();
  }

  protected final void resetTo(ResetTarget.ResetKind kind) {
    reset(ResetTarget.of(kind));
  }

  protected final void awaitUntil(Predicate<StreamStatus> condition) {
    awaitStatus(name, condition);
  }

  /** Waits until a step has recorded all of the input, and so many rows are committed. */
  protected final void awaitRows(int rows) {
    awaitStatus(
        name,
        status ->
            status.position().equals(cluster.ends(List.of(in)))
                && rows().stream().distinct().count() >= rows);
  }

  /**
   * The output as a consumer of committed records gets it, with each record as its key and value.
   */
  protected final List<String> rows() {
    return records(out).stream()
        .map(
            it ->
                new String(it.key(), UTF_8)
                    + "="
                    + (it.value() == null ? null : new String(it.value(), UTF_8)))
        .toList();
  }

  protected final List<String> reasons() {
    return letters().stream().map(DeadLetterRecord::reason).toList();
  }

  Process child(String fatalCall, String... properties) throws IOException {
    definition();
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dpenstock.kafka=" + KafkaServer.sharedAddress(),
                "-Djava.io.tmpdir=" + folder));
    command.addAll(List.of(properties));
    command.addAll(
        List.of(
            "-cp",
            extraJars + System.getProperty("java.class.path"),
            RecordedStreamTestBase.class.getName(),
            getClass().getName(),
            folder.toString(),
            fatalCall));
    children.add(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("child" + children.size() + ".log").toFile())
            .start());
    return children.get(children.size() - 1);
  }

  /** Waits for a child JVM, whose engine may take minutes to start on a busy machine. */
  void awaitRecorded(long records) throws InterruptedException {
    Process child = children.get(children.size() - 1);
    while (store.streams().peek(name).state().totals().read() < records) {
      if (child.waitFor(100, TimeUnit.MILLISECONDS)) {
        assertThat(store.streams().peek(name).state().totals().read())
            .as("the records of a child that has ended")
            .isGreaterThanOrEqualTo(records);
      }
    }
  }

  void awaitLapse() {
    await(
        () -> store.streams().peek(name).holder().filter(StreamStore.StreamHolder::live).isEmpty());
  }

  protected final long recordedRows() {
    return store.streams().history(name, Optional.empty(), 1_000).stream()
        .filter(it -> it.version().publication() == Publication.PUBLISHED)
        .mapToLong(it -> it.version().recordCount().orElseThrow())
        .sum();
  }

  /** Runs the daily job for the day of {@link #NOON}, and keeps the ids that it read. */
  ExitCode runDaily() {
    Definition definition =
        Definition.builder("daily", "sales")
            .input(Input.of("orders"))
            .output(Output.of("gold.daily").partitionKey("day"))
            .build();
    return PipelineRuntime.builder(store)
        .home(folder)
        .variables(variables)
        .build()
        .execute(
            RunRequest.builder(definition).date(LocalDate.of(2024, 3, 1)).build(),
            run -> {
              try (Stream<Sale> sales = Topics.read(run, "orders", Sale.class)) {
                sales.forEach(sale -> daily.add(sale.orderId()));
              }
              Files.writeString(
                  run.output("gold.daily").directory().resolve("n.csv"),
                  "n\n" + daily.size() + "\n");
            })
        .exitCode();
  }

  AssetState stateOf(String asset) {
    return store.assets().statuses(asset, 1).get(0).state();
  }

  /** Launches the stream as another process would, beside those that are running. */
  protected final CompletableFuture<RunResult> launchBeside(Job job) {
    return start(store, definition(), job).result();
  }

  /**
   * Launches {@link #copying} in a child JVM, and returns once that has recorded so many records.
   */
  protected final Process launchChild(long records) throws IOException, InterruptedException {
    Process child = child("none");
    awaitRecorded(records);
    return child;
  }

  protected final void orderStop() {
    store.streams().stop(name, "the test is done");
  }

  protected final int attempts() {
    return store.runs().find(status().runId()).orElseThrow().attempts().size();
  }

  /**
   * Runs {@link #copying} in a child JVM that has this jar first on its classpath, and returns why
   * it failed.
   */
  protected final String failureWith(String jar) throws Exception {
    extraJars = jar + File.pathSeparator;
    assertThat(child("none").waitFor()).isEqualTo(ExitCode.FAILED.value());
    return store.runs().find(status().runId()).orElseThrow().failure().orElseThrow().message();
  }
}
