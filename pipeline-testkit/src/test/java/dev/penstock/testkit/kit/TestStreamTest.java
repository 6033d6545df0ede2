package dev.penstock.testkit.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.Streaming;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.support.KafkaServer;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestRecord;
import dev.penstock.testkit.TestStream;
import dev.penstock.testkit.TestStreamRun;
import dev.penstock.testkit.internal.rows.FileTrees;
import dev.penstock.testkit.internal.stream.CrashStage;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@PipelineTest
class TestStreamTest {
  private static final Instant NOON = Instant.parse("2026-07-03T12:00:00Z");
  private static final String IN = "raw.cases";
  private static final String OUT = "silver.cases";
  private static final String TO_TOPIC = "topic: cases, connection: main, key: id";
  private static final String TO_TABLE = "table: public.cases, connection: db, mode: append";
  private static final StreamJob COPY =
      stream -> stream.each(IN, Case.class, (it, out) -> out.write(OUT, it));

  record Case(int id, @Nullable String office, Instant openedAt) {}

  private PipelineKit kit;

  @BeforeEach
  void keepKit(PipelineKit given) {
    kit = given;
    kit.file(
        "cases.odcs.yaml",
        """
        apiVersion: v3.1.0
        kind: DataContract
        id: cases
        version: 1.0.0
        status: active
        schema:
          - name: cases
            properties:
              - {name: id, logicalType: integer, logicalTypeOptions: {minimum: 1}}
              - {name: opened_at, logicalType: timestamp}
              - name: office
                quality: [{metric: nullValues, mustBeLessThan: 2}]
        """);
  }

  @Test
  void goodRecordsBecomeRowsAndBadOnesLetters() {
    TestStream stream =
        stream(TO_TOPIC, COPY)
            .step(IN, new Case(1, "north", NOON), "{", new Case(-1, "north", NOON))
            .step(IN, "{\"id\":2,\"office\":\"south\",\"opened_at\":\"2026-07-03T13:00:00Z\"}");

    for (int i = 0; i < 2; i++) {
      TestStreamRun run = stream.run();
      assertThat(run)
          .isCommitted()
          .hasDeadLetters("raw.cases:1", "raw.cases:2")
          .hasWatermark(Instant.parse("2026-07-03T12:55:00Z"))
          .output(OUT)
          .hasRows(
              "id,office,opened_at",
              "1,north,2026-07-03T12:00:00Z",
              "2,south,2026-07-03T13:00:00Z");
      assertThat(run)
          .deadLetters()
          .last()
          .extracting(DeadLetter::reason)
          .asString()
          .contains("id_minimum");
    }
  }

  @Test
  void aWindowRuleBlocksAStepWithItsLetters() {
    TestStreamRun run =
        stream(TO_TOPIC, COPY)
            .step(IN, new Case(1, null, NOON))
            .step(IN, new Case(2, null, NOON), "{")
            .step(IN, new Case(3, "north", NOON))
            .run();

    assertThat(run)
        .isBlockedAt(2, "office_null_values")
        .hasDeadLetters()
        .output(OUT)
        .hasRows("id", "1");
    assertThatThrownBy(() -> assertThat(run).hasDeadLetters())
        .hasMessageStartingWith("The stream cases ended after 1 step.")
        .hasMessageContaining("office_null_values");
    assertThatThrownBy(() -> assertThat(run).isBlockedAt(3, "office_null_values"))
        .hasMessageContaining("was blocked at step 2 by [office_null_values], not at step 3");
    assertThatThrownBy(() -> assertThat(run).isBlockedAt(2, "id_minimum"))
        .hasMessageContaining("not at step 2 by [id_minimum]");
  }

  @Test
  void aWrongExpectationSaysWhatHappened() {
    TestStreamRun run = stream(TO_TOPIC, COPY).step(IN, new Case(1, "north", NOON), "{").run();

    assertThatThrownBy(() -> assertThat(run).isBlockedAt(1))
        .hasMessageStartingWith("The stream cases was not blocked.");
    assertThatThrownBy(() -> assertThat(run).hasWatermark(NOON))
        .hasMessageContaining("has the watermark 2026-07-03T11:55:00Z, not " + NOON);
    assertThatThrownBy(() -> assertThat(run).hasDeadLetters())
        .hasMessageContaining("rejected 1 record", "not valid JSON");
    assertThatThrownBy(() -> assertThat(run).output("silver.case"))
        .hasMessageContaining("has no output silver.case (closest: silver.cases)");
  }

  @Test
  void aJobThatFailsShowsNoRowsUnlessThatIsExpected() {
    TestStreamRun run =
        stream(
                TO_TOPIC,
                stream -> stream.each(IN, Case.class, (it, out) -> out.write("gold.other", it)))
            .step(IN, new Case(1, "north", NOON))
            .run();

    assertThatThrownBy(() -> assertThat(run).output(OUT))
        .hasMessageContaining("ended after 0 steps", "gold.other");
    assertThat(run).hasFailed(FailureClass.CONFIG_OR_BUG, "gold.other").output(OUT).hasRowCount(0);
  }

  @Test
  void aHandlerGetsKeysHeadersTimestampsAndTombstones() {
    StreamJob job =
        stream ->
            stream.eachRecord(
                IN,
                Case.class,
                (record, out) -> {
                  if (record.value().isEmpty()) {
                    out.delete(OUT, record.key().orElseThrow());
                  } else {
                    String office =
                        new String(record.header("office").orElseThrow(), StandardCharsets.UTF_8);
                    out.write(
                        OUT,
                        new Case(
                            Integer.parseInt(record.key().orElseThrow()),
                            office,
                            record.timestamp()));
                  }
                });

    TestStreamRun run =
        stream(TO_TOPIC, job)
            .step(
                IN,
                TestRecord.of(new Case(1, null, NOON))
                    .key("7")
                    .header("office", "east")
                    .at(NOON.plusSeconds(1)),
                TestRecord.tombstone("8"))
            .run();

    assertThat(run).output(OUT).hasRows("id,office,opened_at", "7,east,2026-07-03T12:00:01Z");
    assertThat(run).deletedKeys(OUT).containsExactly("8");
  }

  @Test
  void avroRowsGoThroughTheirSchema() {
    kit.file(
        "cases.avsc",
        """
        {"type": "record", "name": "Case", "fields": [{"name": "id", "type": "int"}, {"name": "office", "type": "string"},
          {"name": "opened_at", "type": {"type": "long", "logicalType": "timestamp-millis"}}]}
        """);

    TestStreamRun run =
        stream(TO_TOPIC + ", format: avro, schema: cases.avsc", COPY)
            .step(IN, new Case(1, "north", NOON), new Case(2, null, NOON))
            .run();

    assertThat(run)
        .hasDeadLetters("raw.cases:1")
        .output(OUT)
        .hasRows("id,office,opened_at", "1,north," + NOON);
  }

  @Test
  void aStreamReadsAnotherStreamsAssetAndAPublishedInput() {
    String definition =
        kit.file(
                "named.yaml",
                """
        pipeline: named
        owner: data-team
        runtime: kafka
        inputs: [{asset: raw.cases}, {asset: ref.office, mode: read_snapshot}]
        outputs: [{asset: silver.cases, topic: cases, connection: main}]
        """)
            .toString();
    StreamJob job =
        stream -> {
          String office =
              Files.readString(
                  stream.run().input("ref.office").get(0).path().resolve("office.txt"));
          stream.each(
              IN,
              Case.class,
              (it, out) -> out.write(OUT, new Case(it.id(), office, it.openedAt())));
        };
    TestStream stream =
        TestStream.of(kit, definition, job)
            .givenPublished("ref.office", kit.file("office.txt", "west"));

    assertThat(stream.step(IN, new Case(1, null, NOON)).run())
        .output(OUT)
        .hasRows("id,office", "1,west");
    assertThatThrownBy(() -> stream.step("ref.office", "{}"))
        .hasMessage("Cannot give records of ref.office to named: that input is not a topic.");
  }

  @Test
  void aRowThatItsTableRefusesBecomesALetter() {
    assertThat(toTable(COPY).run())
        .hasDeadLetters("raw.cases:2")
        .output(OUT)
        .hasRows("id", "1", "2", "4");
  }

  @Test
  void theKitSaysWhichDefinitionsItCannotRun() {
    String stream = definition(TO_TOPIC);
    String spark =
        kit.file(
                "spark.yaml",
                "{pipeline: cases, owner: a, runtime: spark, stream: {step: 1s}, inputs: [{asset: raw.cases}], outputs: [{asset: silver.cases}]}")
            .toString();
    String batch =
        kit.file(
                "batch.yaml",
                """
        {pipeline: load, owner: a, inputs: [{asset: raw.cases, topic: raw, connection: main, mode: read_new}],
          outputs: [{asset: silver.cases, %s}]}
        """
                    .formatted(TO_TABLE))
            .toString();

    assertThatThrownBy(() -> kit.job(stream, Streaming.job(COPY)))
        .isInstanceOf(PipelineException.class)
        .hasMessage(
            "Cannot run cases as a batch job: it is a stream. Use TestStream.of(kit, definition, job).");
    assertThatThrownBy(() -> kit.job(spark, run -> {}))
        .hasMessageEndingWith("Use TestStream.of(kit, definition).");
    assertThatThrownBy(() -> TestStream.of(kit, spark, COPY))
        .hasMessageEndingWith("it has 'runtime: spark'. Use TestStream.of(kit, definition).");
    assertThatThrownBy(() -> TestStream.of(kit, stream))
        .hasMessageEndingWith("Add an 'entrypoint'.");
    assertThatThrownBy(() -> TestStream.of(kit, batch, COPY))
        .hasMessageContaining("it is a batch pipeline");
    assertThatThrownBy(() -> kit.job(batch, run -> {}))
        .hasMessageContaining("no stand-in for its input raw.cases");
    assertThatThrownBy(() -> TestStream.of(kit, stream, COPY).step("raw.case"))
        .hasMessageContaining("(closest: raw.cases)");
  }

  @Test
  void theProofFindsACounterInMemory() {
    TestStream stream =
        stream(TO_TOPIC, counting())
            .useKafka(KafkaServer.sharedAddress())
            .step(IN, new Case(1, "a", NOON), new Case(2, "a", NOON));

    assertThatThrownBy(stream::proveSurvivesCrashes)
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith(
            "It is not true that cases survives crashes: when it was killed before it fences its sink, the output silver.cases changed:")
        .hasMessageContaining("missing {id=2, office=2,", "extra   {id=2, office=1,");
  }

  @Test
  @Tag("long")
  void theProofFindsLettersThatDependOnMemory() {
    StreamJob rejectingRepeats =
        stream -> {
          Set<Integer> seen = new HashSet<>();
          stream.each(
              IN,
              Case.class,
              (it, out) -> {
                if (it.id() == 1) {
                  out.write(OUT, it);
                } else if (!seen.add(it.id())) {
                  throw new IllegalArgumentException("seen before");
                }
              });
        };
    TestStream stream =
        stream(TO_TOPIC, rejectingRepeats)
            .useKafka(KafkaServer.sharedAddress())
            .step(IN, new Case(1, "a", NOON), new Case(2, "a", NOON))
            .step(IN, new Case(2, "a", NOON));

    assertThatThrownBy(stream::proveSurvivesCrashes)
        .hasMessageContaining("the dead letters changed:", "raw.cases:2");
  }

  @Test
  void aProofThatCouldFindNothingFails() {
    TestStream silent =
        stream(TO_TOPIC, stream -> stream.each(IN, Case.class, (it, out) -> {}))
            .useKafka(KafkaServer.sharedAddress())
            .step(IN, new Case(1, "a", NOON));

    assertThatThrownBy(silent::proveSurvivesCrashes)
        .hasMessageStartingWith("Cannot prove")
        .hasMessageContaining("Give it at least two");
    assertThatThrownBy(silent.step(IN, "{")::proveSurvivesCrashes)
        .hasMessageContaining("it wrote no row");
  }

  @Test
  @Tag("long")
  void aBlockedStreamProvesNothing() {
    TestStream stream =
        stream(TO_TOPIC, COPY)
            .useKafka(KafkaServer.sharedAddress())
            .step(IN, new Case(1, null, NOON), new Case(2, null, NOON));

    assertThatThrownBy(stream::proveSurvivesCrashes)
        .hasMessageContaining("even when left alone", "office_null_values");
  }

  @Test
  @Tag("long")
  void aStreamSurvivesOnTheEmbeddedBrokerApartFromIgnoredColumns() {
    AtomicInteger trials = new AtomicInteger();

    stream(TO_TOPIC, counting())
        .step(IN, new Case(1, "a", NOON), "{")
        .step(IN, new Case(2, "a", NOON))
        .ignoringColumns("office")
        .beforeEachTrial(trials::incrementAndGet)
        .proveSurvivesCrashes();

    assertThat(trials).hasValue(1 + CrashStage.values().length);
  }

  @Test
  @Tag("long")
  void aStreamIntoATableSurvives() {
    toTable(COPY).useKafka(KafkaServer.sharedAddress()).proveSurvivesCrashes();

    assertThat(kit.sql("db", "SELECT * FROM cases")).isEmpty();
  }

  private static StreamJob counting() {
    return stream -> {
      AtomicInteger count = new AtomicInteger();
      stream.each(
          IN,
          Case.class,
          (it, out) ->
              out.write(
                  OUT,
                  new Case(it.id(), Integer.toString(count.incrementAndGet()), it.openedAt())));
    };
  }

  private TestStream toTable(StreamJob job) {
    kit.usePostgres(PostgresServer.url("postgres"))
        .sql(
            "db",
            "CREATE TABLE cases (id int CHECK (id <> 3), office text, opened_at timestamptz)");
    return stream(TO_TABLE, job)
        .step(IN, new Case(1, "a", NOON))
        .step(IN, new Case(2, "a", NOON), new Case(3, "a", NOON), new Case(4, "a", NOON));
  }

  /** The entrypoint of the tests that run a stream in a JVM of its own. */
  static final class CopyMain {
    public static void main(String[] args) {
      Streaming.main(args, COPY);
    }
  }

  @Test
  void anEntrypointRunsInAJvmOfItsOwn() {
    assertThat(
            entrypoint(CopyMain.class.getName(), TO_TOPIC)
                .step(IN, new Case(1, "north", NOON), "{")
                .step(IN, new Case(-1, "north", NOON), new Case(2, "south", NOON))
                .run())
        .hasDeadLetters("raw.cases:1", "raw.cases:2")
        .hasWatermark(NOON.minusSeconds(300))
        .output(OUT)
        .hasRows("id,office", "1,north", "2,south");
  }

  @Test
  @Tag("long")
  void anEntrypointThatIsBlockedOrMissingSaysSo() {
    assertThat(
            entrypoint(CopyMain.class.getName(), TO_TOPIC)
                .step(IN, new Case(1, "north", NOON))
                .step(IN, new Case(2, null, NOON), new Case(3, null, NOON))
                .run())
        .isBlockedAt(2, "office_null_values")
        .output(OUT)
        .hasRows("id", "1");
    TestStream missing = entrypoint("no.such.Main", TO_TOPIC);
    assertThatThrownBy(missing::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "ended before it had read its input", "ClassNotFoundException: no.such.Main");
    assertThatThrownBy(missing::proveSurvivesCrashes)
        .hasMessageEndingWith("Use TestStream.of(kit, definition, job).");
  }

  @Test
  @Tag("long")
  void anEntrypointWritesToTheKitsDatabase() {
    var unused = toTable(COPY);
    TestStreamRun run =
        entrypoint(CopyMain.class.getName(), TO_TABLE)
            .step(IN, new Case(1, "north", NOON), "{")
            .run();

    assertThat(run).hasDeadLetters("raw.cases:1").output(OUT).hasRows("id", "1");
    assertThat(run).deadLetters().extracting(DeadLetter::content).containsExactly("{");
  }

  private TestStream entrypoint(String main, String output) {
    String text = FileTrees.text(Path.of(definition(output))) + "entrypoint: " + main + "\n";
    return TestStream.of(kit, kit.file("main.yaml", text).toString())
        .useKafka(KafkaServer.sharedAddress());
  }

  private TestStream stream(String output, StreamJob job) {
    return TestStream.of(kit, definition(output), job);
  }

  private String definition(String output) {
    return kit.file(
            "cases.yaml",
            """
        pipeline: cases
        owner: data-team
        runtime: kafka
        stream: {lateness: 5m}
        inputs: [{asset: raw.cases, topic: raw, connection: main, event_time: opened_at}]
        outputs: [{asset: silver.cases, contract: cases.odcs.yaml, %s}]
        """
                .formatted(output))
        .toString();
  }
}
