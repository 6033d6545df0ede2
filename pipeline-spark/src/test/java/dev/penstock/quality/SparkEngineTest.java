package dev.penstock.quality;

import static dev.penstock.quality.TestContracts.columns;
import static dev.penstock.quality.TestContracts.faults;
import static dev.penstock.quality.TestContracts.own;
import static dev.penstock.quality.TestContracts.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.JobFailure;
import dev.penstock.spark.internal.quality.SealedFrame;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which way the engine takes, and what only Spark's data can hold. */
class SparkEngineTest {

  private final SparkSession spark = SparkCarrier.FRAME.session();
  @TempDir Path folder;

  private static QualityReport check(DataContract contract, Dataset<Row> rows) {
    return contract.check(new Data(new SparkData(new SealedFrame(rows, List.of()))));
  }

  /** One column {@code id}, whose every value is computed so. */
  private Dataset<Row> computed(UDF1<Long, Long> value) {
    spark.udf().register("computed", value, DataTypes.LongType);
    return spark.range(0, 1, 1, 1).selectExpr("computed(id) AS id");
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 400})
  void footersProveRulesWithNoScan(int rows) throws Exception {
    Dataset<Row> written =
        SparkCarrier.PARQUET
            .session()
            .range(rows)
            .selectExpr(
                "id",
                "IF(id < 3, NULL, 'x') AS text",
                "id / 2 AS half",
                "date_add(DATE '2026-01-01', int(id)) AS day");
    Dataset<Row> unreadable = written.where("raise_error('scanned') IS NULL");
    Data data =
        new Data(
            new SparkData(
                new SealedFrame(
                    unreadable, SparkCarrier.PARQUET.stage(written, folder).parquet())));

    QualityReport report =
        columns(
                "name: id, logicalType: integer, logicalTypeOptions: {minimum: 0}, quality: ["
                    + own("metric: max, mustBe: 0")
                    + "]",
                "name: text, required: true, logicalType: string, logicalTypeOptions: {pattern: x}",
                "name: half, logicalType: number, logicalTypeOptions: {maximum: 200}",
                "name: day, logicalType: date, logicalTypeOptions: {minimum: '2026-01-01'}")
            .check(data);

    assertThat(faults(report))
        .containsExactly("id_max FAILED " + (rows - 1), "text_required FAILED 3");
    assertThat(report.recordCount()).contains((long) rows);
    assertThat(
            faults(
                columns("name: id, logicalType: integer, logicalTypeOptions: {minimum: 1}")
                    .check(data)))
        .contains("readable ERROR");
  }

  @Test
  void hashesProveAKeyUniqueWithNoLookAtIt() {
    SparkData data =
        new SparkData(
            new SealedFrame(spark.range(50_000).selectExpr("string(id) AS id"), List.of()));

    assertThat(faults(columns("name: id, primaryKey: true").check(new Data(data)))).isEmpty();
    assertThat(data.streamed()).isEmpty();
  }

  @Test
  void repeatsAreExactBelowAndAboveTheCap() {
    Dataset<Row> rows = spark.range(30_000).selectExpr("id % 29990 AS few", "id % 7 AS many");

    assertThat(
            faults(
                check(
                    columns(
                        "name: few, logicalType: integer, unique: true",
                        "name: many, unique: true"),
                    rows)))
        .containsExactly("few_unique FAILED 10", "many_unique FAILED 29993");
  }

  @Test
  void keysWithOneHashAreNoRepeat() {
    DataContract contract =
        TestContracts.contract(
            "properties: [{name: a}, {name: b}]\nquality: [{metric: duplicateValues, mustBe: 0, arguments: {properties: [a, b]}}]");
    SparkData data =
        new SparkData(
            new SealedFrame(
                spark.sql("SELECT * FROM VALUES ('x', NULL), (NULL, 'x') AS t(a, b)"), List.of()));

    assertThat(faults(contract.check(new Data(data)))).isEmpty();
    assertThat(data.streamed()).containsExactly("RepeatedKeys");
  }

  @Test
  void structsArraysAndMapsAreOpened() {
    Dataset<Row> rows =
        spark.sql(
            """
        SELECT named_struct('city', 'Oslo') AS address, array(named_struct('unit_price', 1D), named_struct('unit_price', 2D)) AS lines,
          map('a', array(DATE '1582-10-10')) AS m
        UNION ALL SELECT named_struct('city', NULL), array(named_struct('unit_price', -1D), named_struct('unit_price', -1D)), map('b', array(DATE '1582-10-11', NULL))
        UNION ALL SELECT NULL, array(), NULL
        """);

    assertThat(faults(check(NestedTest.CONTRACT, rows))).isEqualTo(NestedTest.FAULTS);
    assertThat(
            faults(
                check(
                    columns(
                        "name: m, logicalType: map, map: {key: {enum: [{value: a}]}, value: {logicalType: array, items: {logicalType: date, logicalTypeOptions: {maximum: '1582-10-10'}}}}",
                        "name: lines, logicalType: array, items: {properties: [{name: unit_price, unique: true}]}"),
                    rows)))
        .containsExactly(
            "m{key}_enum FAILED 1",
            "m{value}[]_maximum FAILED 1",
            "lines[].unit_price_unique FAILED 1");
  }

  @Test
  void namesAreLiteralAndTextIsReadAsItsType() {
    Dataset<Row> rows =
        spark
            .sql("SELECT * FROM VALUES ('007', 1), (' 7', 1), ('10', 1), ('', 1), ('x', NULL)")
            .toDF("a.`b c", "PART");
    QualityReport report =
        check(
            columns(
                "name: 'a.`b c', logicalType: integer, unique: true, quality: [{id: top, type: sql, query: 'SELECT max({property}) FROM {object}', mustBe: 0}]",
                "name: part, required: true"),
            rows);

    assertThat(report.failedChecks())
        .map(it -> it.observed().orElseThrow().intValue())
        .containsExactly(2, 1, 10, 1);
    assertThat(report.failedChecks().get(0).message())
        .endsWith("in 2 rows, counting 1 where it is an empty string and not null.");
  }

  @Test
  void aLongListTakesNegativeZeroForZero() {
    assertThat(
            faults(
                check(
                    columns(
                        "name: d, logicalType: number, quality: [{metric: invalidValues, mustBe: 0, arguments: {validValues: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}}]"),
                    spark.range(2).selectExpr("IF(id = 0, double('-0.0'), double('NaN')) AS d"))))
        .containsExactly("d_invalid_values FAILED 1");
  }

  @Test
  void aQueryCannotWrite() {
    Path target = folder.resolve("written");
    String query = "INSERT OVERWRITE DIRECTORY '" + target + "' USING csv SELECT 1";

    assertThat(
            faults(
                check(
                    columns(
                        "name: id, quality: [{type: sql, mustBe: 0, query: \"" + query + "\"}]"),
                    spark.range(1).toDF())))
        .containsExactly("id_sql ERROR");
    assertThat(target).doesNotExist();
  }

  @Test
  void aFailureQuotesNoCell() {
    QualityReport report =
        check(columns("name: id, required: true"), computed(id -> Long.valueOf("secret")));

    assertThat(result(report, "readable").message())
        .contains("FAILED_EXECUTE_UDF", "withheld")
        .doesNotContain("secret");
  }

  @Test
  void aFileSystemThatIsDownIsWorthAnotherTry() {
    Dataset<Row> rows =
        computed(
            id -> {
              throw new java.net.ConnectException("refused");
            });

    assertThatThrownBy(() -> check(columns("name: id, required: true"), rows))
        .isInstanceOfSatisfying(
            JobFailure.class, failure -> assertThat(failure.isRetryable()).isTrue())
        .hasMessageEndingWith("Try again.");
  }

  @Test
  void aFileThatIsNotParquetBlocks() throws Exception {
    String file =
        java.nio.file.Files.writeString(folder.resolve("a.parquet"), "id\n1\n2\n3\n4\n5\n6\n7\n8\n")
            .toString();
    SealedFrame staged =
        new SealedFrame(spark.read().schema("id int").parquet(file), List.of(file));

    assertThat(faults(columns("name: id").check(new Data(new SparkData(staged)))))
        .contains("readable ERROR");
  }

  @Test
  void aQueryThatGivesNoNumberIsNotRun() {
    DataContract contract =
        columns(
            "name: id, quality: [{type: sql, mustBe: 0, query: 'SELECT collect_list(raise_error(string(id)) IS NULL) FROM {object}'}]");

    assertThat(result(check(contract, spark.range(1).toDF()), "id_sql").message())
        .contains("must give a finite number");
  }

  @Test
  void simplePatternsCountEachOthersSuspectsAndOtherTextAsTheRowEngineDoes() {
    Dataset<Row> rows =
        spark.createDataFrame(
            Stream.of("AB", "AB\n", "A", "ÄB", "", null)
                .flatMap(
                    code ->
                        Stream.of("a@b", "é@😀", "@", "a@b@c", null)
                            .map(mail -> RowFactory.create(code, mail)))
                .toList(),
            StructType.fromDDL("code string, mail string"));
    DataContract contract =
        columns(
            "name: code, logicalType: string, logicalTypeOptions: {pattern: '^[A-Z]{2}$'}",
            "name: mail, logicalType: string, logicalTypeOptions: {pattern: '^[^@]+@[^@]+$'}");

    assertThat(faults(check(contract, rows)))
        .containsExactly("code_pattern FAILED 20", "mail_pattern FAILED 12");
  }

  @Test
  void aRepeatIsFoundAmongManyBuckets() {
    // Enough buckets for their suspects to be merged on the executors.
    String[] keys =
        IntStream.range(0, 12)
            .mapToObj(i -> "id % " + (100 - i) + " AS k" + i)
            .toArray(String[]::new);
    DataContract contract =
        columns(
            IntStream.range(0, 12)
                .mapToObj(i -> "name: k" + i + ", unique: true")
                .toArray(String[]::new));

    assertThat(check(contract, spark.range(100).selectExpr(keys)).failedChecks())
        .map(it -> it.observed().orElseThrow().intValue())
        .isEqualTo(IntStream.range(1, 12).boxed().toList());
  }

  @Test
  void aListedValueMayHoldNul() {
    DataContract contract =
        columns(
            "name: text, quality: [{metric: missingValues, mustBe: 0, arguments: {missingValues: [\"\\0\"]}}]");

    assertThat(faults(check(contract, spark.sql("SELECT explode(array(char(0), 'a')) AS text"))))
        .containsExactly("text_missing_values FAILED 1");
  }
}
