package dev.penstock.testkit.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.Streaming;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.Publication;
import dev.penstock.support.KafkaServer;
import dev.penstock.support.PostgresServer;
import dev.penstock.support.SessionReusingDriver;
import dev.penstock.testkit.internal.stream.ThrowawayTopics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jdbi.v3.core.Jdbi;

/**
 * The stream of the crash suite, with topics and tables of its own. It copies each payment to one
 * output, and large ones to a second. It knows from its input alone what readers must see.
 */
final class PaymentStream implements AutoCloseable {
  private static final String ALL = "payments";
  private static final String LARGE = "large_payments";
  private static final String LETTERS = "letters";
  private static final int REFUSED_BY_TABLE = 113;
  private static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: payments
      version: 1.0.0
      status: active
      schema:
        - name: payments
          properties:
            - {name: id, logicalType: integer, required: true}
            - {name: amount, logicalType: integer, logicalTypeOptions: {minimum: 0}}
      """;

  record Payment(int id, int amount) {}

  private final String name =
      "pay_" + UUID.randomUUID().toString().substring(0, 13).replace("-", "");
  private final boolean toTables;
  private final Random random;
  private final ThrowawayTopics topics;
  private final Map<String, List<String>> expected =
      Map.of(ALL, new ArrayList<>(), LARGE, new ArrayList<>(), LETTERS, new ArrayList<>());
  private final Map<Integer, Long> ends = new HashMap<>(Map.of(0, 0L, 1, 0L));
  private int sent;

  PaymentStream(boolean toTables, long seed) {
    this.toTables = toTables;
    random = new Random(seed);
    topics =
        new ThrowawayTopics(
            KafkaServer.sharedAddress(),
            name,
            toTables ? Map.of(input(), 2) : Map.of(input(), 2, named(ALL), 2, named(LARGE), 1));
    if (toTables) {
      PostgresServer.execute(
          "postgres",
          """
          CREATE SCHEMA %1$s;
          CREATE TABLE %1$s.payments (id int, amount int);
          CREATE TABLE %1$s.large_payments (id int PRIMARY KEY, amount int CHECK (amount <> %2$s))
          """
              .formatted(name, REFUSED_BY_TABLE));
    }
  }

  static Job job() {
    return Streaming.job(
        stream -> {
          String prefix = stream.run().context().pipelineId() + ".";
          stream.each(
              prefix + "in",
              Payment.class,
              (payment, out) -> {
                out.write(prefix + ALL, payment);
                if (payment.amount() >= 50) {
                  out.write(prefix + LARGE, payment);
                }
              });
        });
  }

  String name() {
    return name;
  }

  int sent() {
    return sent;
  }

  Map<String, String> variables() {
    String kafka = "kafka://" + KafkaServer.sharedAddress();
    return toTables
        ? Map.of(
            "PIPELINE_CONNECTION_MAIN",
            kafka,
            "PIPELINE_CONNECTION_DB",
            PostgresServer.url("postgres"))
        : Map.of("PIPELINE_CONNECTION_MAIN", kafka);
  }

  Path writeDefinition(Path folder) throws IOException {
    Files.writeString(folder.resolve("payments.odcs.yaml"), CONTRACT);
    return Files.writeString(
        folder.resolve("payments.yaml"),
        """
        pipeline: %s
        owner: data-team
        runtime: kafka
        stream: {step: 10ms}
        runtime_config: {max_attempts: 10}
        inputs: [{asset: %s, topic: %<s, connection: main}]
        outputs:
          - {asset: %s, contract: payments.odcs.yaml, %s}
          - {asset: %s, %s}
        """
            .formatted(
                name,
                input(),
                named(ALL),
                toTables
                    ? "connection: db, mode: append, table: " + named(ALL)
                    : "connection: main, key: id, topic: " + named(ALL),
                named(LARGE),
                toTables
                    ? "connection: db, mode: merge, keys: [id], table: " + named(LARGE)
                    : "connection: main, topic: " + named(LARGE)));
  }

  /** Sends some good payments, with records among them that cannot be decoded or break a rule. */
  void feed() {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    for (int left = 6 + random.nextInt(10); left > 0; left--) {
      int id = sent++;
      int partition = random.nextInt(2);
      long offset = ends.merge(partition, 1L, Long::sum) - 1;
      int draw = random.nextInt(40);
      int amount = draw < 4 ? -1 : draw == 4 ? REFUSED_BY_TABLE : random.nextInt(100);
      boolean garbled = draw >= 36;
      String value = garbled ? "{" + id : "{\"id\":%s,\"amount\":%s}".formatted(id, amount);
      records.add(new ProducerRecord<>(input(), partition, null, value.getBytes(UTF_8)));
      if (garbled || amount < 0 || (toTables && amount == REFUSED_BY_TABLE)) {
        expected.get(LETTERS).add(partition + ":" + offset + " " + value);
      } else {
        expected.get(ALL).add(value);
        if (amount >= 50) {
          expected.get(LARGE).add(value);
        }
      }
    }
    topics.send(records);
  }

  /** Nothing is visible twice, and nothing that should not be. */
  void assertNothingExtra() {
    expected.forEach(
        (place, all) ->
            assertThat(read(place, topics::visible))
                .as(place)
                .doesNotHaveDuplicates()
                .isSubsetOf(all));
  }

  /** Everything is visible once, and the store says so. */
  void assertComplete(StreamStore store) {
    expected.forEach(
        (place, all) ->
            assertThat(read(place, topics::settled))
                .as(place)
                .containsExactlyInAnyOrderElementsOf(all));
    StreamStatus status = store.status(name);
    assertThat(status.position().topics().get(input()).offsets()).isEqualTo(ends);
    assertThat(status.totals().read()).as("records read").isEqualTo(sent);
    assertThat(status.totals().letters()).as("letters").isEqualTo(expected.get(LETTERS).size());
    assertThat(status.decidedSteps()).as("steps in doubt").isZero();
    for (String asset : List.of(ALL, LARGE)) {
      assertSteps(
          asset,
          store.history(name, Optional.empty(), 1_000).stream()
              .filter(
                  step ->
                      step.version().asset().equals(named(asset))
                          && step.version().publication() == Publication.PUBLISHED)
              .sorted(Comparator.comparing(step -> step.steps().firstStep()))
              .toList());
    }
  }

  @Override
  public void close() {
    topics.close();
    if (toTables) {
      PostgresServer.execute("postgres", "DROP SCHEMA " + name + " CASCADE");
    }
  }

  /** The confirmed steps cover the input with no gap, and each one's ranges hold just its rows. */
  private void assertSteps(String asset, List<StepRecord> steps) {
    List<ConsumerRecord<byte[], byte[]>> visible =
        toTables ? List.of() : topics.visible(named(asset));
    long position = 0;
    long rows = 0;
    for (StepRecord step : steps) {
      assertThat(step.steps().from().total()).as("start of %s", step).isEqualTo(position);
      position = step.steps().to().total();
      long count = step.version().recordCount().orElseThrow();
      rows += count;
      if (!toTables) {
        assertThat(
                visible.stream()
                    .filter(
                        row ->
                            step.steps().written().filter(ranges -> holds(ranges, row)).isPresent())
                    .count())
            .as("rows in the ranges of %s", step)
            .isEqualTo(count);
      }
    }
    assertThat(position).as("end of the steps of %s", asset).isEqualTo(sent);
    assertThat(rows).as("rows in the steps of %s", asset).isEqualTo(expected.get(asset).size());
  }

  private static boolean holds(OffsetRanges ranges, ConsumerRecord<?, ?> row) {
    return ranges.from().getOrDefault(row.partition(), 0L) <= row.offset()
        && row.offset() < ranges.to().getOrDefault(row.partition(), 0L);
  }

  private List<String> read(
      String place, Function<String, List<ConsumerRecord<byte[], byte[]>>> reader) {
    if (toTables) {
      String letters = name + ".pipeline_letters_" + name;
      if (!place.equals(LETTERS)) {
        return query("SELECT format('{\"id\":%s,\"amount\":%s}', id, amount) FROM " + named(place));
      }
      return query(
                  "SELECT tablename FROM pg_tables WHERE tablename = 'pipeline_letters_"
                      + name
                      + "'")
              .isEmpty()
          ? List.of()
          : query(
              "SELECT partition || ':' || record_offset || ' ' || convert_from(value, 'UTF8') FROM "
                  + letters);
    }
    return place.equals(LETTERS)
        ? reader.apply(name + ".dead-letters").stream()
            .map(
                it ->
                    header(it, "partition")
                        + ":"
                        + header(it, "offset")
                        + " "
                        + new String(it.value(), UTF_8))
            .toList()
        : reader.apply(named(place)).stream().map(it -> new String(it.value(), UTF_8)).toList();
  }

  private static List<String> query(String sql) {
    return Jdbi.create(SessionReusingDriver.reusing(PostgresServer.url("postgres")))
        .withHandle(handle -> handle.createQuery(sql).mapTo(String.class).list());
  }

  private static String header(ConsumerRecord<?, ?> letter, String name) {
    return new String(letter.headers().lastHeader("penstock.letter." + name).value(), UTF_8);
  }

  private String input() {
    return name + ".in";
  }

  /** The name of an output's asset, and of its topic or table. */
  private String named(String output) {
    return name + "." + output;
  }
}
