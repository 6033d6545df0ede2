package dev.penstock.testkit.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.testkit.internal.rows.FileRowReader;
import dev.penstock.testkit.internal.rows.TableRowReader;
import dev.penstock.testkit.internal.sandbox.LocationRedirector;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.PolledWait;
import dev.penstock.testkit.internal.sandbox.PublishedRowReader;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * One life of a stream on a real broker, through any number of launches, with topics of its own.
 */
final class StreamTrial implements AutoCloseable {
  static final String LETTERS = "the dead letters";

  private final TestSandbox sandbox;
  private final StreamPlan plan;
  private final String pipelineId = "testkit-" + UniqueIds.next();
  private final LoadedDefinition definition;
  private final Map<String, String> variables;
  private final ThrowawayTopics topics;
  private final List<StreamWorker> workers = new ArrayList<>();
  private long sent;
  private boolean abandoned;

  StreamTrial(TestSandbox sandbox, StreamPlan plan, String broker) {
    this.sandbox = sandbox;
    this.plan = plan;
    definition =
        LocationRedirector.of(
            StreamRedirector.of(sandbox, plan.launch().definition(), pipelineId, true), sandbox);
    StreamRedirector.databases(plan.spec()).forEach(sandbox.databases()::get);
    variables = new HashMap<>(sandbox.environment());
    variables.put(StreamRedirector.VARIABLE, "kafka://" + broker);
    Map<String, Integer> partitions = new HashMap<>();
    definition.spec().inputs().stream()
        .filter(input -> input.topic().isPresent())
        .forEach(input -> partitions.put(topic(input.asset()), 1));
    plan.spec().outputs().stream()
        .filter(OutputSpec::isTopic)
        .forEach(output -> partitions.put(topic(output.asset()), 1));
    topics = new ThrowawayTopics(broker, pipelineId, partitions);
  }

  /** The definition, with the trial's own name, topics and places. */
  LoadedDefinition definition() {
    return definition;
  }

  /** What a launch needs in its environment. */
  Map<String, String> variables() {
    return variables;
  }

  /** Whether a position is after all that was fed. */
  boolean isAtEnd(StreamPosition position) {
    return position.total() == sent;
  }

  /** The committed records of an output that is a topic. */
  List<ConsumerRecord<byte[], byte[]>> records(String asset) {
    return committed(topic(asset));
  }

  /** Has readers no longer wait for open transactions, which a job that failed may have left. */
  void abandon() {
    abandoned = true;
  }

  /** Makes the next launch, which the caller starts. */
  StreamWorker newWorker() {
    RunRequest.Builder request = RunRequest.builder(definition);
    plan.launch().request().accept(request);
    StreamWorker worker =
        new StreamWorker(
            sandbox.store(),
            variables,
            request.build(),
            StreamRedirector.databases(plan.spec()),
            plan.launch().job());
    workers.add(worker);
    return worker;
  }

  void feed(StreamPlan.GivenStep step) {
    topics.send(
        step.records().stream()
            .map(
                it ->
                    new ProducerRecord<>(
                        topic(step.asset()),
                        0,
                        it.timestamp().toEpochMilli(),
                        it.key(),
                        it.value(),
                        it.headers()))
            .toList());
    sent += step.records().size();
  }

  /** Waits until the worker has frozen, has ended, or has committed all that was fed. */
  void await(StreamWorker worker) {
    PolledWait.until(
        "the stream has read its input",
        () -> worker.isFrozen() || worker.hasEnded() || isAtEnd(worker.position()));
  }

  /** Kills a worker, and lets its lease run out. */
  void kill(StreamWorker worker) {
    worker.kill();
    sandbox.advanceClock(plan.spec().limits().lease().plusSeconds(1));
  }

  /** What readers get of each output and of the dead letters, by a name for messages. */
  Map<String, List<Map<String, String>>> results() {
    Map<String, List<Map<String, String>>> results = new LinkedHashMap<>();
    for (OutputSpec output : plan.spec().outputs()) {
      List<Map<String, String>> rows =
          output.isTopic()
              ? records(output.asset()).stream().map(StreamTrial::row).toList()
              : PublishedRowReader.of(
                  sandbox, output, sandbox.store().assets().currentVersions(output.asset(), 1));
      results.put("the output " + output.asset(), rows.stream().map(this::withoutIgnored).toList());
    }
    // What follows a reason is the message of an exception, which may differ from launch to launch.
    results.put(
        LETTERS,
        letters().stream()
            .map(letter -> Map.of(letter.position(), letter.reason().split(": ", 2)[0]))
            .toList());
    return results;
  }

  @Override
  public void close() {
    try (topics) {
      workers.forEach(StreamWorker::close);
    }
  }

  /** The committed dead letters. Only a stream on plain Kafka keeps them beside its tables. */
  List<DeadLetter> letters() {
    List<String> databases = StreamRedirector.databases(plan.spec());
    if (databases.isEmpty() || plan.engine() != StreamSpec.StreamEngine.KAFKA) {
      return committed(new StreamTopics(pipelineId).deadLetters()).stream()
          .flatMap(record -> DeadLetterRecord.read(record).stream())
          .map(ObservedStream::letter)
          .toList();
    }
    DataSource database = sandbox.databases().get(databases.get(0));
    String table =
        TableRowReader.of(
                database,
                "SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE tablename = 'pipeline_letters_"
                    + pipelineId
                    + "'")
            .get(0)
            .get("name");
    return TableRowReader.of(
            database,
            "SELECT asset || ':' || record_offset AS position, reason, encode(value, 'hex') AS hex FROM "
                + table)
        .stream()
        .<DeadLetter>map(
            row ->
                new ObservedLaunch.RejectedRecord(
                    row.getOrDefault("position", ""),
                    row.getOrDefault("reason", ""),
                    new String(HexFormat.of().parseHex(row.getOrDefault("hex", "")), UTF_8)))
        .toList();
  }

  private List<ConsumerRecord<byte[], byte[]>> committed(String topic) {
    return abandoned ? topics.visible(topic) : topics.settled(topic);
  }

  private static Map<String, String> row(ConsumerRecord<byte[], byte[]> record) {
    return record.value() == null
        ? Map.of("deleted key", new String(record.key(), UTF_8))
        : FileRowReader.jsonRow(record.value());
  }

  private Map<String, String> withoutIgnored(Map<String, String> row) {
    Map<String, String> rest = new LinkedHashMap<>(row);
    rest.keySet().removeAll(plan.launch().ignoredColumns());
    return rest;
  }

  private String topic(String asset) {
    return StreamRedirector.topic(pipelineId, asset);
  }
}
