package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.own;
import static dev.penstock.quality.TestContracts.result;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.quality.internal.ContractEvaluator;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.odcs.OdcsLoader;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.internal.check.ContractText;
import dev.penstock.support.PostgresServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SqlEngineTest {
  private static final DataContract USUAL =
      columns(
          "name: n, logicalType: integer, primaryKey: true, logicalTypeOptions: {minimum: 0, multipleOf: 1, format: i32}",
          "name: text, logicalType: string, required: true, unique: true, enum: [a, b], logicalTypeOptions: {maxLength: 3, pattern: '^[A-Z]{2}\\d*$', format: email}",
          "name: money, logicalType: number, quality: ["
              + own("metric: sum, mustBe: 0")
              + ", {metric: missingValues, mustBe: 0}]",
          "name: real, logicalType: number, logicalTypeOptions: {exclusiveMaximum: 0.3}, quality: ["
              + own("metric: max, mustBe: 0")
              + "]",
          "name: day, logicalType: date, logicalTypeOptions: {minimum: 2020-01-01}",
          "name: at, logicalType: timestamp, quality: ["
              + own("metric: freshness, within: 1h")
              + "]");

  @TempDir Path folder;

  private static Data table(String query) {
    return Data.table(TestDatabases.postgres(), TestDatabases.table(query));
  }

  private static DataContract query(String sql) {
    return DataContract.builder("orders").rule(Rule.sql(sql).mustBe(0)).build();
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "PARQUET"})
  void usualRulesAreMeasuredWithoutHandingOverARow(EngineCarrier engine) throws Exception {
    ContractTable table = OdcsLoader.load(new ContractText("c", USUAL.toYaml())).tables().get(0);
    AtomicLong streamed = new AtomicLong();
    MetricPlan plan =
        new ContractEvaluator(table, names -> Optional.empty(), streamed::set).plan(table);
    MetricValues found =
        engine.data(SampleRow.with("text", "a", "b"), folder).opener().open().measure(plan);
    assertThat(found.pushedDown()).containsExactlyInAnyOrderElementsOf(plan.metrics());
    assertThat(streamed).hasValue(0);
  }

  @Test
  void aQueryCannotChangeTheDatabase() {
    String victim = TestDatabases.table("SELECT 1 AS v");
    PostgresServer.execute(
        "postgres",
        "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM "
            + victim
            + " RETURNING 0'");
    Data data = Data.table(TestDatabases.postgres(), victim);
    assertThat(result(query("SELECT wipe()").check(data), "sql").message()).contains("read-only");
    assertThat(
            result(query("SELECT 0) AS a; COMMIT; SELECT * FROM (SELECT wipe()").check(data), "sql")
                .message())
        .contains("semicolon");
    assertThat(faults(query("SELECT count(*) - 1 FROM orders WHERE ';' <> '?'").check(data)))
        .isEmpty();
  }

  @Test
  void aQueryOnFilesCannotReadOtherFiles() throws Exception {
    Path other = Files.writeString(folder.resolve("other.csv"), "v\n1\n");
    Data data = Data.file(TestDatabases.parquet(folder.resolve("a.parquet"), "SELECT 1 AS v"));
    assertThat(result(query("SELECT count(*) FROM '" + other + "'").check(data), "sql").message())
        .contains("disabled by configuration");
  }

  @Test
  void namesStayText() throws Exception {
    String select = "SELECT NULL::int AS \"a.\"\"b' c\"";
    DataContract contract =
        DataContract.builder("it's \"odd\"")
            .property(
                Property.integer("a.\"b' c")
                    .required()
                    .rule(Rule.sql("SELECT count({property}) FROM {object}").mustBe(0)))
            .build();
    TestDatabases.parquet(folder.resolve("it's 1.parquet"), "SELECT 1 AS other");
    for (Data data :
        List.of(
            table(select),
            Data.file(TestDatabases.parquet(folder.resolve("it's [1].parquet"), select)))) {
      assertThat(faults(contract.check(data))).containsExactly("a.\"b' c_required FAILED 1");
    }
    assertThat(
            result(
                    contract.check(Data.table(TestDatabases.postgres(), "t; DROP TABLE t")),
                    "readable")
                .message())
        .contains("is no table's name");
  }

  @Test
  void aCollationThatIgnoresCaseChangesNothing() {
    assumeTrue(
        query("SELECT count(*) FROM pg_collation WHERE collprovider = 'i'")
                .check(table("SELECT 1"))
                .status()
            == QualityStatus.FAILED,
        "this PostgreSQL has no ICU");
    PostgresServer.execute(
        "postgres",
        "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
    assertThat(
            faults(
                columns("name: v, unique: true, enum: [a]")
                    .check(
                        table("SELECT v COLLATE loose AS v FROM (VALUES ('a'), ('A')) AS t (v)"))))
        .containsExactly("v_enum FAILED 1");
  }

  @Test
  void postgresSpecialValuesAreJudgedNotThrown() {
    DataContract contract =
        columns(
            "name: v, logicalType: integer, logicalTypeOptions: {maximum: 5}, quality: ["
                + own("metric: sum, mustBe: 1")
                + "]",
            "name: d, logicalType: date, logicalTypeOptions: {maximum: 2030-01-01}, quality: ["
                + own("metric: freshness, within: 1d")
                + "]",
            "name: t, logicalType: time, logicalTypeOptions: {maximum: '12:00'}");
    assertThat(
            faults(
                contract.check(
                    table(
                        "SELECT 'NaN'::numeric AS v, 'infinity'::date AS d, '13:00'::time AS t"))))
        .containsExactly(
            "v_type FAILED 1",
            "v_maximum FAILED 1",
            "v_sum FAILED",
            "d_maximum FAILED 1",
            "d_freshness FAILED",
            "t_maximum FAILED 1");
  }

  @Test
  void aSumThatOverflowsInTheDatabaseIsStillExact() throws Exception {
    Path file =
        TestDatabases.parquet(
            folder.resolve("a.parquet"),
            "SELECT repeat('9', 38)::DECIMAL(38, 0) AS v FROM range(10)");
    assertThat(
            faults(
                columns(
                        "name: v, logicalType: number, quality: ["
                            + own("metric: sum, mustBe: " + "9".repeat(38) + "0")
                            + "]")
                    .check(Data.file(file))))
        .isEmpty();
  }

  @Test
  void parquetFilesThatDifferAreEachReadAsTheyAre() throws Exception {
    DataContract contract = columns("name: v, logicalType: integer, unique: true");
    TestDatabases.parquet(folder.resolve("a.parquet"), "SELECT 1 AS v");
    TestDatabases.parquet(folder.resolve("b.parquet"), "SELECT unnest([2, 1]) AS v");
    assertThat(result(contract.check(Data.file(folder)), "v_unique").message())
        .endsWith("(row 2 of b.parquet).");
    TestDatabases.parquet(folder.resolve("c.parquet"), "SELECT 1.4 AS v");
    assertThat(faults(contract.check(Data.file(folder))))
        .containsExactly("v_type FAILED 1", "v_unique FAILED 1");
    Files.writeString(folder.resolve("d.parquet"), "v\nsecret, and not Parquet");
    assertThat(result(contract.check(Data.file(folder)), "readable").message())
        .endsWith("d.parquet cannot be read: it is not Parquet, or was cut off.");
  }

  @Test
  void aWideContractIsSplitOverQueries() {
    Data data =
        table(
            IntStream.range(0, 700)
                .mapToObj(i -> i + " AS c" + i)
                .collect(joining(", ", "SELECT ", "")));
    DataContract contract =
        columns(
            IntStream.range(0, 700)
                .mapToObj(
                    i ->
                        "name: c"
                            + i
                            + ", logicalType: integer, logicalTypeOptions: {maximum: 698}")
                .toArray(String[]::new));
    assertThat(faults(contract.check(data))).containsExactly("c699_maximum FAILED 1");
  }

  @Test
  void aLostConnectionMayBeTriedAgain() {
    assertThatThrownBy(
            () ->
                query("SELECT pg_terminate_backend(pg_backend_pid()) AND pg_sleep(60) IS NULL")
                    .check(table("SELECT 1")))
        .isInstanceOfSatisfying(
            JobFailure.class, failure -> assertThat(failure.isRetryable()).isTrue());
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRESQL, SELECT count(pg_sleep(3600))",
    "PARQUET, SELECT sum(hash(range)) FROM range(9000000000000000)"
  })
  @Timeout(120)
  void anInterruptEndsAQuery(EngineCarrier engine, String endless) throws Exception {
    Data data = engine.data(SampleRow.with("text", "a"), folder);
    FutureTask<QualityReport> check = new FutureTask<>(() -> query(endless).check(data));
    Thread thread = new Thread(check);
    thread.start();
    // The rule's query is the only one that is still there a moment later.
    for (Thread seen = null; seen == null || !seen.isAlive(); Thread.sleep(300)) {
      seen =
          Thread.getAllStackTraces().keySet().stream()
              .filter(it -> it.getName().equals("pipeline-check-query"))
              .findAny()
              .orElse(null);
    }
    thread.interrupt();
    assertThatThrownBy(check::get).hasCauseInstanceOf(CancellationException.class);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(it -> it.getName().equals("pipeline-check-query"));
  }

  @Test
  void aListedValueMayHoldNul() throws Exception {
    DataContract contract =
        columns(
            "name: text, quality: [{metric: missingValues, mustBe: 0, arguments: {missingValues: [\"\\0\"]}}]");
    Path file =
        TestDatabases.parquet(
            folder.resolve("nul.parquet"), "SELECT unnest([chr(0), 'a']) AS text");

    assertThat(faults(contract.check(Data.file(file))))
        .containsExactly("text_missing_values FAILED 1");
  }
}
