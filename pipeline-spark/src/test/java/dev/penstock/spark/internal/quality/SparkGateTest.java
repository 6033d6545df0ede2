package dev.penstock.spark.internal.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.spark.FilesFixture;
import dev.penstock.spark.OnSpark;
import dev.penstock.spark.SparkAssets;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** The engine inside real runs. */
class SparkGateTest extends OnSpark {
  private static final String EVERY_PASS =
      """
      {name: id, logicalType: integer, unique: true, logicalTypeOptions: {maximum: 4}, relationships: [{to: orders.id}]},
      {name: note, required: true, logicalType: string, logicalTypeOptions: {pattern: a},
        quality: [{id: rows, type: sql, query: 'SELECT count(*) FROM orders', mustBe: 0}]}
      """;

  private static String contract(String properties) {
    return "schema: [{name: orders, properties: [" + properties.replace('\n', ' ') + "]}]";
  }

  private static List<String> faults(Materialization version) {
    return version.checks().stream()
        .filter(check -> check.outcome() != CheckOutcome.PASSED)
        .map(
            check ->
                check.id()
                    + " "
                    + check.observed().map(BigDecimal::toPlainString).orElse(check.message()))
        .toList();
  }

  private RunRecord write(Output output, Dataset<Row> rows) {
    return published(
        pipeline("writer").reportOnlyGate().output(output),
        DAY,
        job -> SparkAssets.write(job, "orders", rows));
  }

  @ParameterizedTest
  @CsvSource({"parquet, false", "csv, true", "jsonl, false"})
  void eachPartitionIsJudgedByItself(String format, boolean atUri) {
    Output output =
        new FilesFixture(
                atUri ? "file:" + folder.resolve("lake") : folder.resolve("a [lake]").toString())
            .output("orders")
            .format(format)
            .partitionKey("day")
            .lastPartitions(3)
            .contractText(contract(EVERY_PASS));
    Dataset<Row> rows =
        spark.sql(
            """
        SELECT * FROM VALUES (DATE'2026-07-02', 1, ''), (DATE'2026-07-03', 1, NULL), (DATE'2026-07-03', 5, 'a'), (DATE'2026-07-03', 5, 'a') AS t(day, id, note)
        """);

    assertThat(write(output, rows).outputs())
        .map(SparkGateTest::faults)
        .containsExactly(
            List.of(),
            List.of("note_pattern 1", "rows 1"),
            List.of("id_maximum 2", "id_unique 1", "note_required 1", "rows 3"));
  }

  @Test
  void noPlanShowsTheHashOfARepeatedKey() {
    List<String> plans = new CopyOnWriteArrayList<>();
    Rule<LogicalPlan> recorder =
        new Rule<>() {
          @Override
          public LogicalPlan apply(LogicalPlan plan) {
            plans.add(plan.toString());
            return plan;
          }
        };
    var rules = spark.experimental().extraOptimizations();
    spark.experimental().extraOptimizations_$eq(Option.apply(recorder).toList());
    try {
      RunRecord run =
          write(
              Output.of("orders")
                  .contractText(contract("{name: pin, unique: true}, {name: code, unique: true}")),
              spark
                  .range(10)
                  .selectExpr("string(id % 7) AS pin", "string(nullif(id % 9, 3)) AS code"));
      assertThat(faults(run.outputs().get(0)))
          .containsExactlyInAnyOrder("pin_unique 3", "code_unique 1");
    } finally {
      spark.experimental().extraOptimizations_$eq(rules);
    }

    assertThat(plans)
        .filteredOn(plan -> plan.contains("xxhash64"))
        .anySatisfy(plan -> assertThat(plan).containsPattern("Filter .*xxhash64"))
        .allSatisfy(plan -> assertThat(plan).doesNotContainPattern("\\b\\d{15,}"));
  }

  @Test
  void aRowOfAnotherDayBlocks() {
    RunResult result =
        run(
            pipeline("writer")
                .output(
                    Output.of("orders").partitionKey("day").contractText(contract("{name: day}"))),
            DAY,
            job ->
                SparkAssets.write(
                    job,
                    "orders",
                    spark.sql(
                        "SELECT * FROM VALUES (DATE'2026-07-03'), (DATE'2026-07-04'), (NULL) AS t(day)")));

    assertThat(result.run().publication()).isEqualTo(Publication.BLOCKED);
    assertThat(faults(result.run().outputs().get(0))).containsExactly("partition 2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCustomCheckReadsEachPartitionAndCanBlock(boolean atUri) {
    FilesFixture lake = new FilesFixture((atUri ? "file:" : "") + folder.resolve("lake"));
    Definition.Builder writer =
        pipeline("writer")
            .output(
                lake.output("orders").partitionKey("day").lastPartitions(2).check("negative_id"));
    List<String> good = List.of("2026-07-02,1,a", "2026-07-03,2,b");
    List<String> bad = List.of("2026-07-02,3,c", "2026-07-03,-4,d", "2026-07-03,-5,e");

    published(writer, DAY, job -> lake.stage(job, "orders", good));
    RunResult blocked = run(writer, DAY, job -> lake.stage(job, "orders", bad));

    assertThat(blocked.exitCode()).as("%s", blocked.summary()).isEqualTo(ExitCode.BLOCKED);
    assertThat(blocked.run().outputs())
        .map(SparkGateTest::faults)
        .containsExactly(List.of(), List.of("negative_id.rows 2"));
    assertThat(lake.read("orders")).containsExactlyInAnyOrderElementsOf(good);
  }

  @Test
  void manyPartitionsCostFewerJobsThanOneEach() throws Exception {
    AtomicInteger jobs = new AtomicInteger();
    SparkListener counter =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            jobs.incrementAndGet();
          }
        };
    RunRecord run =
        published(
            pipeline("writer")
                .reportOnlyGate()
                .output(
                    Output.of("orders")
                        .partitionKey("day")
                        .lastPartitions(18)
                        .contractText(contract(EVERY_PASS))),
            DAY,
            job -> {
              SparkAssets.write(
                  job,
                  "orders",
                  spark
                      .range(0, 18, 1, 1)
                      .selectExpr(
                          "id", "'a' AS note", "date_sub(DATE'2026-07-03', int(id)) AS day"));
              spark.sparkContext().addSparkListener(counter);
            });
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().removeSparkListener(counter);

    assertThat(run.outputs())
        .flatMap(SparkGateTest::faults)
        .containsOnly("id_maximum 1", "rows 1")
        .hasSize(13 + 18);
    assertThat(jobs).hasValueBetween(1, 17);
  }

  @Test
  void aRelationshipReadsAnInputOrAnotherOutput() {
    published(
        pipeline("shops").output(Output.of("silver.shops")),
        DAY,
        job -> SparkAssets.write(job, "silver.shops", spark.range(2)));
    Definition.Builder definition =
        pipeline("writer")
            .reportOnlyGate()
            .input(Input.of("silver.shops"))
            .output(Output.of("staff").format("csv"))
            .output(
                Output.of("orders")
                    .contractText(
                        contract(
                            "{name: shop, logicalType: integer, relationships: [{to: shops.id}]}, {name: clerk, logicalType: integer, relationships: [{to: staff.id}]}, {name: id, relationships: [{to: staff.gone}]}")));

    RunRecord run =
        published(
            definition,
            DAY,
            job -> {
              SparkAssets.write(job, "staff", spark.sql("SELECT '003' AS id, 'Ann' AS name"));
              SparkAssets.write(
                  job, "orders", spark.range(4).selectExpr("id", "id AS shop", "id AS clerk"));
            });

    assertThat(run.outputs())
        .flatMap(SparkGateTest::faults)
        .satisfiesExactly(
            shop -> assertThat(shop).isEqualTo("shop_relationship 2"),
            clerk -> assertThat(clerk).isEqualTo("clerk_relationship 3"),
            id -> assertThat(id).contains("in staff, the data has no column gone"));
  }

  @Test
  void aCancelEndsTheChecks() {
    String endless = "SELECT sum(hash(id)) FROM range(0, 1000000000000000, 1, 1)";
    RunResult result =
        run(
            pipeline("writer")
                .lease(Duration.ofSeconds(2))
                .output(
                    Output.of("orders")
                        .contractText(
                            contract(
                                "{name: id, quality: [{type: sql, mustBe: 0, query: '"
                                    + endless
                                    + "'}]}"))),
            DAY,
            job -> {
              SparkAssets.write(job, "orders", spark.range(1));
              spark
                  .sparkContext()
                  .addSparkListener(
                      new SparkListener() {
                        @Override
                        public void onJobStart(SparkListenerJobStart started) {
                          spark.sparkContext().removeSparkListener(this);
                          store.runs().cancel(job.context().runId(), "wrong day");
                        }
                      });
            });

    assertThat(result.exitCode()).isEqualTo(ExitCode.CANCELLED);
    assertThat(store.assets().current("orders")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "csv, note_required 2;amount_required 1;day_required 1",
    "jsonl, note_required 2;day_required 1"
  })
  void spellingsOfNullCountAsInTheFiles(String format, String expected) {
    Output output =
        Output.of("orders")
            .format(format)
            .nullValues("NA", "-999", "9999-12-31")
            .contractText(
                contract(
                    "{name: note, required: true}, {name: amount, required: true}, {name: day, required: true}"));
    Dataset<Row> rows =
        spark.sql(
            "SELECT * FROM VALUES ('NA', -999, DATE'9999-12-31'), (concat(char(9), 'NA '), 1, DATE'2026-07-03'), ('a', 2, DATE'2026-07-03') AS t(note, amount, day)");

    assertThat(faults(write(output, rows).outputs().get(0))).containsExactly(expected.split(";"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl"})
  void textIsCheckedAsItWasWritten(String format) {
    Output output =
        Output.of("orders")
            .format(format)
            .contractText(
                contract(
                    "{name: id}, {name: note, required: true, unique: true, logicalType: string, logicalTypeOptions: {pattern: '^[^\\r]*$'}}"));
    Dataset<Row> rows =
        spark
            .createDataset(
                Arrays.asList(
                    "a\r\nb", "a\nb", "a\rb", "", " ", "\"", "\"\"", "\\", "#", " a", "a", null),
                Encoders.STRING())
            .coalesce(1)
            .selectExpr("value AS note", "1 AS id");

    assertThat(faults(write(output, rows).outputs().get(0)))
        .containsExactlyInAnyOrder("note_required 1", "note_pattern 2");
  }
}
