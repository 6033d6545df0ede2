package dev.penstock.flink.crash;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.flink.crash.CountingJob.Line;
import dev.penstock.flink.crash.CountingJob.OutputKind;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.StreamTopics;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.Publication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * One stream of a {@link CountingJob}, as seen from outside. It feeds the stream, and holds what
 * readers and the store show against what it has fed.
 */
final class OrderLedger implements AutoCloseable {
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: lines
      version: 1.0.0
      status: active
      schema:
        - name: lines
          properties:
            - {name: order, logicalType: integer, required: true}
            - {name: product, logicalType: integer, required: true}
            - {name: count, logicalType: integer, logicalTypeOptions: {minimum: 1}}
      """;

  final String name = "c" + UUID.randomUUID().toString().substring(0, 8);
  final OutputKind sink;
  final Path folder;
  private final OwnedTopics kafka = new OwnedTopics(name);
  final KafkaCluster cluster = kafka.cluster;
  private final StreamStore store;
  private final String input = name + ".orders";

  /** Where each order is, by its id. */
  private final List<RecordMetadata> orders = new CopyOnWriteArrayList<>();

  private final List<RecordMetadata> garbage = new CopyOnWriteArrayList<>();

  OrderLedger(Path root, StreamStore store, OutputKind sink, String lease) throws IOException {
    this.store = store;
    this.sink = sink;
    folder = Files.createDirectory(root.resolve(name));
    kafka.create(topics(), 2);
    if (sink == OutputKind.ICEBERG) {
      LineTable.of(folder).create();
    }
    Files.writeString(folder.resolve("lines.odcs.yaml"), CONTRACT);
    Files.writeString(
        folder.resolve("pipeline.yaml"),
        """
        pipeline: %1$s
        owner: sales
        runtime: flink
        runtime_config: {lease: %2$s}
        stream: {step: 1s, window: 10m}
        inputs: [{asset: %1$s.orders, topic: %1$s.orders, connection: main}]
        outputs: %3$s
        dead_letters: {max_rejected: 1000000}
        """
            .formatted(name, lease, sink.outputs().stream().map(this::definition).toList()));
  }

  /** Sends an order, and a record that is none. Returns the order's id. */
  synchronized long feed() throws Exception {
    int id = orders.size();
    garbage.add(kafka.send(input, (id + 1) % 2, "not JSON"));
    orders.add(kafka.send(input, id % 2, JsonCodec.write(new CountingJob.Order(id))));
    return id;
  }

  StreamStore.StreamSnapshot peek() {
    return store.peek(name);
  }

  /** Whether some of the input is in no step yet, or in a savepoint that has yet to commit. */
  boolean needsCheckpoint() {
    Optional<StepSubmission> latest = peek().state().latest();
    return latest.map(step -> step.position().total()).orElse(0L) < 2L * orders.size()
        || latest
            .flatMap(FlinkCheckpoint::of)
            .filter(it -> it.kind() == FlinkCheckpoint.CheckpointKind.SAVEPOINT)
            .isPresent();
  }

  boolean isCaughtUp() {
    StreamState state = peek().state();
    return state.decided().isEmpty() && state.position().total() == 2L * orders.size();
  }

  /** The ids of the orders before a position. */
  synchronized Set<Long> ordersBefore(StreamPosition position) {
    return LongStream.range(0, orders.size())
        .filter(id -> isBefore(orders.get((int) id), position))
        .boxed()
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** What a reader of committed rows gets. */
  List<Line> visible(String output) throws IOException {
    if (sink == OutputKind.KAFKA) {
      return kafka.records(name + "." + output).stream().map(it -> line(it.value())).toList();
    } else if (sink == OutputKind.ICEBERG) {
      return LineTable.of(folder).read();
    }
    List<Line> lines = new ArrayList<>();
    for (String file : filesIn(folder.resolve(output))) {
      if (!file.startsWith(".") && !file.startsWith("_")) {
        Files.readAllLines(folder.resolve(output).resolve(file))
            .forEach(text -> lines.add(line(text.getBytes(UTF_8))));
      }
    }
    return lines;
  }

  /** A number that grows when the first output is written to, whether or not that is committed. */
  long written() {
    return switch (sink) {
      case KAFKA -> cluster.logEnds(List.of(name + "." + CountingJob.FIRST)).total();
      case FILES -> filesIn(folder.resolve(CountingJob.FIRST)).size();
      case ICEBERG -> filesIn(LineTable.of(folder).folder().resolve("data")).size();
    };
  }

  /** No row is there twice, and none without the store's decision. */
  void assertNothingExtra() throws IOException {
    for (String output : sink.outputs()) {
      List<Line> lines = visible(output);
      Set<Long> allowed =
          ordersBefore(
              peek().state().latest().map(StepSubmission::position).orElse(StreamPosition.NONE));
      assertThat(lines.stream().map(OrderLedger::id)).as(output).doesNotHaveDuplicates();
      assertThat(lines.stream().map(Line::order).filter(order -> !allowed.contains(order)))
          .as("orders in %s that the gate has not let through", output)
          .isEmpty();
    }
    assertThat(letters()).doesNotHaveDuplicates();
  }

  /** Every row and letter is there once, the job's state has lost nothing, and the store agrees. */
  void assertComplete() throws Exception {
    List<String> all = new ArrayList<>(topics());
    all.add(new StreamTopics(name).deadLetters());
    kafka.awaitClosed(all);
    List<Long> counts = LongStream.rangeClosed(1, orders.size()).boxed().toList();
    List<String> letters = new ArrayList<>();
    garbage.forEach(it -> letters.add(input + " " + it.partition() + ":" + it.offset()));
    for (String output : sink.outputs()) {
      Map<Long, List<Line>> byProduct =
          visible(output).stream().collect(Collectors.groupingBy(Line::product));
      assertThat(byProduct).as(output).hasSize(CountingJob.PRODUCTS);
      for (List<Line> lines : byProduct.values()) {
        assertThat(lines.stream().map(it -> it.order() + 1).sorted().toList())
            .as("the orders in %s, from 1", output)
            .isEqualTo(counts);
        assertThat(lines.stream().map(Line::count).sorted().toList())
            .as("the counts in %s", output)
            .isEqualTo(counts);
      }
      counts.forEach(
          it -> letters.add(name + "." + output + " " + (it - 1) + "/" + CountingJob.PRODUCTS));
      assertHistory(name + "." + output);
    }
    assertThat(letters()).containsExactlyInAnyOrderElementsOf(letters);
    StreamStatus status = store.status(name);
    assertThat(status.totals().read()).as("records read").isEqualTo(2L * orders.size());
    assertThat(status.totals().letters()).as("letters").isEqualTo(letters.size());
    assertThat(status.position().topics().get(input))
        .isEqualTo(cluster.ends(List.of(input)).topics().get(input));
  }

  @Override
  public void close() throws Exception {
    kafka.close();
  }

  /** Each version counts the rows of its input, and in a topic its range has them. */
  private void assertHistory(String asset) {
    List<StepRecord> versions =
        store.history(name, Optional.empty(), 1000).stream()
            .filter(it -> it.version().slot().asset().equals(asset))
            .filter(it -> it.version().publication() == Publication.PUBLISHED)
            .toList();
    List<ConsumerRecord<byte[], byte[]>> rows =
        sink == OutputKind.KAFKA ? kafka.records(asset) : List.of();
    List<Long> covered = new ArrayList<>();
    for (StepRecord version : versions) {
      Set<Long> own = ordersBefore(version.steps().to());
      own.removeAll(ordersBefore(version.steps().from()));
      covered.addAll(own);
      assertThat(version.version().recordCount().orElse(0L))
          .as("the rows of %s", version.steps())
          .isEqualTo((long) own.size() * CountingJob.PRODUCTS);
      for (ConsumerRecord<byte[], byte[]> row : rows) {
        if (own.contains(line(row.value()).order())) {
          OffsetRanges range = version.steps().written().orElseThrow();
          assertThat(row.offset())
              .as("an offset in partition %s of %s", row.partition(), range)
              .isBetween(range.from().get(row.partition()), range.to().get(row.partition()) - 1);
        }
      }
    }
    assertThat(covered).as("the orders in the history of %s", asset).hasSameSizeAs(orders);
  }

  private List<String> letters() {
    return kafka.records(new StreamTopics(name).deadLetters()).stream()
        .map(record -> DeadLetterRecord.read(record).orElseThrow())
        .map(
            it ->
                it.asset().equals(input)
                    ? it.origin().describe()
                    : it.asset() + " " + id(line(it.value())))
        .toList();
  }

  private List<String> topics() {
    return sink == OutputKind.KAFKA
        ? List.of(input, name + "." + CountingJob.FIRST, name + "." + CountingJob.SECOND)
        : List.of(input);
  }

  private String definition(String output) {
    String asset = name + "." + output;
    String place =
        switch (sink) {
          case KAFKA -> "topic: " + asset + ", connection: main, key: product";
          case FILES -> "location: " + output;
          case ICEBERG -> "sink: iceberg, mode: append, table: lake." + asset;
        };
    return "{asset: %s, contract: lines.odcs.yaml, %s}".formatted(asset, place);
  }

  private boolean isBefore(RecordMetadata record, StreamPosition position) {
    return record.offset() < position.offset(input, record.partition()).orElse(0L);
  }

  private static List<String> filesIn(Path folder) {
    return List.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]));
  }

  private static Line line(byte[] json) {
    return JsonCodec.read(new String(json, UTF_8), Line.class);
  }

  private static String id(Line line) {
    return line.order() + "/" + line.product();
  }
}
