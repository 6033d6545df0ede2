package dev.penstock.testkit.kit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.quality.internal.stream.EventTimeField;
import dev.penstock.quality.internal.stream.StepScreen;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.quality.internal.stream.WindowGate;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestStream;
import dev.penstock.testkit.TestStreamRun;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The contract judges a stream's rows as readers will find them. */
@PipelineTest
class StoredRowsTest {
  private static final String JSON = "topic: o, connection: main";
  private static final String QUANTITY =
      "{name: id, logicalType: integer}, {name: qty, logicalType: integer, logicalTypeOptions: {minimum: 1}}";
  private static final String QUANTITY_FIELDS =
      "{'name':'id','type':'long'},{'name':'qty','type':'long','default':0}";
  private static final String STATE =
      "{name: state, quality: [{metric: invalidValues, arguments: {validValues: [open]}, mustBe: 0}]}";
  private static final Instant NOON = Instant.parse("2026-07-01T12:00:00Z");

  enum State {
    @JsonProperty("open")
    OPEN
  }

  record Stated(State state) {}

  record Bare(long id) {}

  record Tagged(long id, List<String> tags) {}

  record Counted(long id, long qty) {}

  record Timed(Instant at) {}

  private PipelineKit kit;
  private int streams;

  @BeforeEach
  void keepKit(PipelineKit given) {
    kit = given;
  }

  @Test
  void avrosOwnRecordsAndDefaultsAreScreened() {
    for (String output : List.of(avro(QUANTITY_FIELDS), JSON)) {
      assertThat(run(QUANTITY, output, generic(1, -5), generic(2, 3)))
          .isCommitted()
          .output("o")
          .hasRows("id,qty", "2,3");
    }
    assertThat(
            run(QUANTITY, avro(QUANTITY_FIELDS), Map.of("id", 1), new Bare(2), new Counted(3, 1)))
        .isCommitted()
        .output("o")
        .hasRows("id,qty", "3,1");
  }

  @Test
  void namesAreWrittenAsTheyAreScreened() {
    assertThat(run(STATE, avro("{'name':'state','type':'string'}"), new Stated(State.OPEN)))
        .output("o")
        .hasRows("state", "open");
    assertThat(new String(RowEncoder.keyOf(State.OPEN), StandardCharsets.UTF_8)).isEqualTo("open");
    assertThat(
            run(
                "{name: order_qty, logicalType: integer}",
                JSON,
                Map.of("orderQty", -5, "OrderQty", 3),
                Map.of("orderQty", 4)))
        .output("o")
        .hasRows("order_qty", "4");
    assertThat(
            run(
                "{name: address, logicalType: object, properties: [{name: zip_code, required: true}]}",
                JSON,
                Map.of("address", Map.of("zipCode", "x"))))
        .output("o")
        .rows()
        .singleElement()
        .asString()
        .contains("zip_code");
  }

  @Test
  void anEventTimeThatReadersWouldNotFindIsRefused() {
    String formatted =
        "{name: at, logicalType: timestamp, logicalTypeOptions: {format: 'dd.MM.yyyy HH:mm:ss'}}";
    assertThat(
            run(
                formatted,
                JSON + ", event_time: at",
                new Timed(NOON),
                Map.of("at", "01.07.2026 12:00:00")))
        .output("o")
        .hasRows("at", "01.07.2026 12:00:00");
    String micros =
        avro("{'name':'at','type':{'type':'long','logicalType':'timestamp-micros'}}")
            + ", event_time: at";
    assertThat(
            run(
                "{name: at}",
                micros,
                Map.of("at", NOON.toEpochMilli()),
                Map.of("at", NOON.toEpochMilli() * 1_000)))
        .output("o")
        .hasRows("at", NOON.toString());
    assertThat(
            run(
                "{name: at}",
                avro("{'name':'at','type':'string'}") + ", event_time: at",
                Map.of("at", NOON.atZone(ZoneId.of("Europe/Paris")))))
        .output("o")
        .hasRows("at", "2026-07-01T14:00+02:00");
  }

  @Test
  void aTimeWithNoOffsetInATopicIsInThePipelinesZone() {
    EventTimeField field =
        EventTimeField.of(rules("{name: at, logicalType: timestamp}", JSON + ", event_time: at"))
            .orElseThrow();

    assertThat(field.millis(Map.of("at", "2026-07-01T14:00:00"))).isEqualTo(NOON.toEpochMilli());
  }

  @Test
  void aClassThatLacksAColumnBlocksAndSparesNoOtherRow() throws InterruptedException {
    assertThat(run(QUANTITY, JSON, new Tagged(1, List.of())).result().exitCode().value())
        .isEqualTo(3);

    StepScreen screen = new StepScreen(rules(QUANTITY, JSON));
    assertThat(screen.screen(List.of(new Bare(1), new Counted(2, -5)))).containsOnlyKeys(1);
    screen.tally(List.of(new Bare(1)));
    assertThat(screen.finish().toString()).contains("has no column qty");
    screen.tally(List.of(new Counted(3, 1)));
    assertThat(screen.finish().toString()).doesNotContain("has no column");
  }

  @Test
  void aCellThatAWindowRuleCannotJudgeIsSetAside() {
    String tolerant =
        "{name: v, quality: [{metric: invalidValues, arguments: {pattern: '^(a|bb)*$'}, mustBeLessThan: 5}]}";
    assertThat(run(tolerant, JSON, Map.of("v", "abb".repeat(130_000)), Map.of("v", "c")))
        .isCommitted()
        .output("o")
        .hasRows("v", "c");
    String summed =
        "{name: v, logicalType: number, quality: [{type: custom, engine: penstock, implementation: {metric: sum, mustBeLessThan: 5}}]}";
    assertThat(run(summed, JSON, Map.of("v", new BigDecimal("1e99999")), Map.of("v", 1)))
        .isCommitted()
        .output("o")
        .hasRows("v", "1");
  }

  @Test
  void aRefusedCredentialEndsTheJobAndMakesNoLetter() {
    StreamJob job =
        stream ->
            stream.each(
                "i",
                String.class,
                (text, out) -> {
                  throw new SQLException("refused", "28P01");
                });

    assertThat(TestStream.of(kit, definition(QUANTITY, JSON).toString(), job).step("i", "x").run())
        .hasFailed(FailureClass.AUTH, "Cannot handle the record")
        .deadLetters()
        .isEmpty();
  }

  @Test
  void aMapThatLacksAColumnErasesNothingInAMerge() {
    kit.usePostgres(PostgresServer.url("postgres"))
        .sql(
            "db",
            "CREATE TABLE e (id int PRIMARY KEY, qty int); CREATE TABLE f (id int PRIMARY KEY, qty int DEFAULT 0)");
    String merge = "connection: db, mode: merge, keys: [id], table: public.";

    assertThat(run(QUANTITY, merge + "e", Map.of("id", 1, "qty", 5), Map.of("id", 1)))
        .output("o")
        .hasRows("id,qty", "1,5");
    assertThat(run(QUANTITY, merge + "f", Map.of("id", 1, "qty", 5), Map.of("id", 2)))
        .output("o")
        .hasRows("id,qty", "1,5");
  }

  @Test
  void aTableGetsTheValuesThatWereScreened() {
    kit.usePostgres(PostgresServer.url("postgres"))
        .sql(
            "db",
            "CREATE TABLE a (v numeric(10,2)); CREATE TABLE b (id int, qty int DEFAULT 0); CREATE TABLE c (state text); CREATE TABLE d (at date)");
    String table = "connection: db, mode: append, table: public.";

    assertThat(
            run(
                "{name: v, logicalType: number, logicalTypeOptions: {exclusiveMinimum: 0}}",
                table + "a",
                Map.of("v", 0.004),
                Map.of("v", 1.255)))
        .output("o")
        .hasRows("v", "1.26");
    assertThat(run(QUANTITY, table + "b", Map.of("id", 1))).output("o").hasRows("id,qty", "1,");
    assertThat(run(STATE, table + "c", new Stated(State.OPEN)))
        .output("o")
        .hasRows("state", "open");
    assertThat(
            run(
                "{name: at}",
                table + "d, event_time: at",
                new Timed(NOON),
                Map.of("at", "2026-07-02")))
        .output("o")
        .hasRows("at", "2026-07-02");
  }

  /** Has each row written by an input record of its own. */
  private TestStreamRun run(String properties, String output, Object... rows) {
    StreamJob job =
        stream ->
            stream.each(
                "i", String.class, (index, out) -> out.write("o", rows[Integer.parseInt(index)]));
    return TestStream.of(kit, definition(properties, output).toString(), job)
        .step("i", IntStream.range(0, rows.length).mapToObj(Integer::toString).toArray())
        .run();
  }

  private StreamRules rules(String properties, String output) {
    return new WindowGate(
            ((LoadedDefinition) Definition.load(definition(properties, output))).spec())
        .rules("o");
  }

  private Path definition(String properties, String output) {
    String name = "s" + ++streams;
    kit.file(
        name + ".odcs.yaml",
        "{apiVersion: v3.1.0, kind: DataContract, id: o, version: 1.0.0, status: active, schema: [{name: o, properties: ["
            + properties
            + "]}]}");
    return kit.file(
        name + ".yaml",
        """
        pipeline: %1$s
        owner: sales
        runtime: kafka
        schedule: {timezone: Europe/Paris}
        inputs: [{asset: i, topic: i, connection: main}]
        outputs: [{asset: o, %2$s, contract: %1$s.odcs.yaml}]
        dead_letters: {max_rejected: 10}
        """
            .formatted(name, output));
  }

  private String avro(String fields) {
    return JSON
        + ", format: avro, schema: "
        + kit.file("s" + ++streams + ".avsc", schema(fields)).getFileName();
  }

  private static String schema(String fields) {
    return ("{'type':'record','name':'Row','fields':[" + fields + "]}").replace('\'', '"');
  }

  private static GenericData.Record generic(long id, long quantity) {
    GenericData.Record record =
        new GenericData.Record(new Schema.Parser().parse(schema(QUANTITY_FIELDS)));
    record.put("id", id);
    record.put("qty", quantity);
    return record;
  }
}
