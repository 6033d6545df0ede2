package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.runtime.store.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingAndWritingTest extends OnSpark {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "csv", "jsonl"})
  void valuesAndTypesComeBackAsTheyWere(String format) {
    Dataset<Row> rows =
        spark.sql(
            """
        SELECT * FROM VALUES
          (' a,"b"\\n\\\\ ', '007', 1.10BD, TIMESTAMP'2026-07-03 01:02:03.123456Z', int(NULL)),
          ('', NULL, NULL, NULL, NULL) AS t(`a.b`, code, money, at, never)
        """);
    published(
        pipeline("writer").output(Output.of("a").format(format)),
        DAY,
        run -> SparkAssets.write(run, "a", rows));

    published(
        pipeline("reader").input(Input.of("a")),
        DAY,
        run -> {
          Dataset<Row> read = SparkAssets.read(run, spark, "a");
          assertThat(read.schema().catalogString()).isEqualTo(rows.schema().catalogString());
          assertThat(read.collectAsList())
              .containsExactlyInAnyOrderElementsOf(rows.collectAsList());
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rowsGoToThePartitionOfTheirTimeInThePipelinesZoneAndKeepIt(boolean atUri) {
    Output output =
        new FilesFixture((atUri ? "file:" : "") + folder.resolve("lake"))
            .output("a")
            .partitionKey("day")
            .lastPartitions(3);
    Dataset<Row> rows =
        spark.sql(
            "SELECT * FROM VALUES (TIMESTAMP'2026-07-02 15:59:59Z', 1), (TIMESTAMP'2026-07-02 16:00:00Z', 2) AS t(Day, id)");

    RunRecord run =
        published(
            pipeline("writer").timezone(ZoneId.of("Asia/Singapore")).output(output),
            DAY,
            job -> SparkAssets.write(job, "a", rows));

    assertThat(
            run.outputs().stream()
                .map(
                    version ->
                        spark
                            .read()
                            .parquet(version.storageRef())
                            .selectExpr("int(sum(id))")
                            .first()
                            .get(0)))
        .containsExactly(null, 1, 2);
    assertThat(read(Input.of("a").snapshot(), "a", DAY))
        .containsExactlyInAnyOrderElementsOf(FilesFixture.lines(rows));
  }

  @Test
  void aWindowKeepsItsPinnedVersionsAndGetsTheColumnThatItsFilesLack() {
    Definition.Builder writer =
        pipeline("writer")
            .output(Output.of("a").location(folder.resolve("lake")).partitionKey("day"));
    published(
        writer,
        DAY.minusDays(1),
        run -> Files.writeString(run.output("a").directory().resolve("a b.csv"), "code\n007\n"));
    published(
        writer,
        DAY,
        run -> Files.writeString(run.output("a").directory().resolve("a.csv"), "code\n008\n"));

    published(
        pipeline("reader").input(Input.of("a").lastPartitions(3).onMissing(OnMissing.SKIP)),
        DAY,
        run -> {
          published(
              writer,
              DAY,
              newer ->
                  Files.writeString(newer.output("a").directory().resolve("a.csv"), "code\nnew\n"));
          assertThat(FilesFixture.lines(SparkAssets.read(run, spark, "a")))
              .containsExactlyInAnyOrder("007,2026-07-02", "008,2026-07-03");
          assertThat(
                  FilesFixture.lines(
                      SparkAssets.read(run, spark, "a", reader -> reader.schema("code int"))
                          .select("code")))
              .containsExactlyInAnyOrder("7", "8");
        });
  }

  @Test
  void aColumnThatOnlyLaterPartitionsHaveIsKept() {
    Definition.Builder writer = pipeline("writer").output(Output.of("a").partitionKey("day"));
    published(
        writer, DAY.minusDays(1), run -> SparkAssets.write(run, "a", spark.sql("SELECT 1 AS id")));
    published(
        writer,
        DAY,
        run -> SparkAssets.write(run, "a", spark.sql("SELECT 2 AS id, DATE'2026-07-03' AS day")));

    assertThat(read(Input.of("a").snapshot(), "a", DAY))
        .containsExactlyInAnyOrder("1,2026-07-02", "2,2026-07-03");
  }

  @Test
  void externalTablesAndPlacesAreRead() throws IOException {
    spark.sql("SELECT 5 AS id").createOrReplaceTempView("outside");
    Files.writeString(
        Files.createDirectories(folder.resolve("raw/shop=a")).resolve("x.jsonl"), "{\"id\": 6}\n");

    assertThat(read(Input.of("a").externalTable("outside"), "a", DAY)).containsExactly("5");
    assertThat(read(Input.of("a").externalLocation(folder.resolve("raw").toString()), "a", DAY))
        .containsExactly("6,a");
    assertThat(read(Input.of("a").externalLocation(folder + "/raw/*/*.jsonl"), "a", DAY))
        .containsExactly("6");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "1 | DATE'2026-07-04' AS day | no day or time within day=2026-07-03",
        "2 | date(NULL) AS day | that is null",
        "2 | 20260703 AS day | no day or time within day=2026-07-02 to 2026-07-03",
        "2 | 1 AS id | the rows have no column day"
      })
  void aRowWithNoPartitionFailsTheRun(int partitions, String row, String cause) {
    RunResult result =
        run(
            pipeline("writer")
                .output(Output.of("a").partitionKey("day").lastPartitions(partitions)),
            DAY,
            run -> SparkAssets.write(run, "a", spark.sql("SELECT " + row)));

    assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(result.summary()).contains(cause);
  }

  @Test
  void aFailedWriteThatTheJobSwallowsPublishesNothingAndQuotesNoCell() {
    Dataset<Row> broken =
        spark.range(1).selectExpr("if(id < 0, id, raise_error(concat('CANARY', id))) AS id");
    RunResult result =
        run(
            pipeline("writer").output(Output.of("a")),
            DAY,
            run -> {
              SparkAssets.write(run, "a", spark.sql("SELECT 1L AS id"));
              assertThatThrownBy(() -> SparkAssets.write(run, "a", broken))
                  .hasMessageContaining("CANARY");
            });

    assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(result.summary()).contains("a write to it failed").doesNotContain("CANARY");
    assertThat(store.assets().current("a")).isEmpty();
  }

  @Test
  void aSecondWriteMustHaveTheSameColumns() {
    RunResult result =
        run(
            pipeline("writer").output(Output.of("a")),
            DAY,
            run -> {
              SparkAssets.write(run, "a", spark.sql("SELECT 1 AS id"));
              SparkAssets.write(run, "a", spark.sql("SELECT 'x' AS id"));
            });

    assertThat(result.summary())
        .contains("the first write had struct<id:int>, and this one has struct<id:string>");
  }

  @Test
  void oldVersionsAtAUriAreDeletedAndItsManifestsStayFew() {
    Path root = folder.resolve("lake");
    Definition.Builder writer =
        pipeline("writer")
            .output(
                Output.of("a").location(root.toUri()).partitionKey("day").retain(1, Duration.ZERO));
    for (int i = 0; i < 3; i++) {
      published(writer, DAY, run -> SparkAssets.write(run, "a", spark.sql("SELECT 1 AS id")));
    }

    assertThat(root.resolve("versions").toFile().list())
        .containsExactly(store.assets().currentVersions("a", 1).get(0).version());
    assertThat(
            root.resolve("current/day=2026-07-03")
                .toFile()
                .list((parent, name) -> !name.startsWith(".")))
        .containsExactlyInAnyOrder("000000000002.json", "000000000003.json");
  }

  @Test
  void afterPublishIsToldEachUriAndHasTheRunAsItsParent() throws IOException {
    Path told = folder.resolve("told");
    Definition.Builder writer =
        pipeline("writer")
            .output(
                Output.of("a")
                    .location(folder.resolve("lake").toUri())
                    .partitionKey("day")
                    .lastPartitions(2))
            .afterPublish(
                List.of(
                    "sh",
                    "-c",
                    "printf '%s\\n' \"$PIPELINE_OUTPUT_A\" \"$OPENLINEAGE_PARENT_ID\" >\"$0\"",
                    told.toString()),
                true);

    RunRecord run =
        published(
            writer,
            DAY,
            job -> SparkAssets.write(job, "a", FilesFixture.frame(List.of("2026-07-03,1,a"))));

    assertThat(Files.readAllLines(told))
        .containsExactly(
            run.outputs().get(0).storageRef(),
            run.outputs().get(1).storageRef(),
            "default/writer/" + LineageRun.id(run.runId(), 1));
  }

  @Test
  void csvOfOneColumnIsRefusedSinceItsNullsWouldBeLost() {
    RunResult result =
        run(
            pipeline("writer").output(Output.of("a").format("csv")),
            DAY,
            run -> SparkAssets.write(run, "a", spark.sql("SELECT CAST(NULL AS STRING) AS note")));

    assertThat(result.run().status()).isEqualTo(RunStatus.FAILED);
    assertThat(result.summary()).contains("Cannot write a as CSV of one column");
  }
}
