package dev.penstock.spark.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.spark.SparkAssets;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Batch runs on Spark that read what a stream wrote, or a topic from a cursor. */
@Tag("long")
class SparkStreamReadersTest extends OnSparkStream {
  private static final LocalDate DAY = LocalDate.of(2026, 7, 3);
  private static final Instant MIDNIGHT = Instant.parse("2026-07-04T00:00:00Z");

  @ParameterizedTest
  @EnumSource(names = {"FOLDER", "ICEBERG", "TOPIC"})
  void aRunGetsTheRowsOfItsInterval(SinkKind kind) throws Exception {
    use(kind);
    streamThreeDays();

    assertThat(read(DAY)).containsExactly(2L, 3L);
    assertThat(read(DAY.minusDays(1))).containsExactly(1L);
    assertThat(read(DAY.minusDays(2))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "date_format(at, \"yyyy-MM-dd'T'HH:mm:ss.SSSXXX\")",
        "unix_millis(at)",
        "date_from_unix_date(int(unix_seconds(at) div 86400))"
      })
  void anEventTimeMayBeTextANumberOrADate(String expression) throws Exception {
    outputs = "{asset: gold.cases, event_time: at, location: out, format: jsonl}";
    logic =
        stream ->
            stream.write(
                OUTPUT, stream.read(INPUT, CASE).withColumn("at", functions.expr(expression)));
    streamThreeDays();

    assertThat(read(DAY)).containsExactly(2L, 3L);
  }

  @Test
  void filesThatFlinkHasCommittedAreReadWithOrWithoutStepsAndAreLeftAlone() throws Exception {
    outputs = "{asset: gold.cases, event_time: at, location: out}";
    streamThreeDays();
    Path out = folder.resolve("out");
    Map<String, String> files =
        Map.of(
            "part-a-0.json", json(10, NOON, "fine") + "\n" + json(11, MIDNIGHT, "fine"),
            "2026-07-03--12/part-b-0.json", json(12, NOON, "fine"),
            ".part-a-1.json.inprogress.1", json(13, NOON, "fine"),
            "2026-07-03--12/.part-b-1.json.inprogress.2", json(14, NOON, "fine"),
            "2026-07-03--11/.part-c-0.json.inprogress.3", "{");
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(out.resolve(file.getKey()).getParent());
      Files.writeString(out.resolve(file.getKey()), file.getValue() + "\n");
    }

    assertThat(read(DAY)).containsExactly(2L, 3L, 10L, 12L);
    assertThat(read(DAY, rows -> rows.selectExpr("unix_millis(at) AS id")))
        .contains(NOON.toEpochMilli());

    try (DirectoryStream<Path> steps = Files.newDirectoryStream(out, "penstock_step=*")) {
      for (Path step : steps) {
        Files.move(step, folder.resolve(step.getFileName()));
      }
    }
    assertThat(read(DAY)).containsExactly(10L, 12L);

    assertThat(runtime(store).recover()).isEmpty();
    assertThatThrownBy(() -> runtime(store).verify(OUTPUT))
        .hasMessageContaining("a stream writes it");
    files.forEach((file, text) -> assertThat(out.resolve(file)).hasContent(text));

    Files.delete(out.resolve("part-a-0.json"));
    Files.delete(out.resolve("2026-07-03--12/part-b-0.json"));
    assertThat(read(DAY, rows -> spark.range(rows.count()).toDF())).isEmpty();
  }

  @Test
  void aTopicsTimeWithNoOffsetIsInTheStreamsZone() throws Exception {
    use(SinkKind.TOPIC);
    outputs = outputs.replace("contract: cases.odcs.yaml, ", "");
    zone = "Asia/Tokyo";
    logic =
        stream ->
            stream.write(
                OUTPUT, stream.read(INPUT, CASE).selectExpr("id", "to_timestamp_ntz(note) AS at"));
    Instant later = MIDNIGHT.plus(Duration.ofDays(2));
    sendTo(0, json(1, later, "2026-07-03T08:00:00"), json(2, later, "2026-07-04T08:00:00"));
    sendTo(1, json(3, later, "2026-07-04T09:00:00"));
    runUntil(3);

    List<Long> ids = new ArrayList<>();
    RunResult result =
        batch(
            "{pipeline: report, owner: tests, inputs: [{asset: gold.cases}]}",
            DAY,
            run ->
                ids.addAll(
                    ids(
                        SparkAssets.read(
                            run,
                            spark,
                            OUTPUT,
                            reader -> reader.schema("id bigint, at timestamp_ntz")))));
    end(CompletableFuture.completedFuture(result), ExitCode.OK);
    assertThat(ids).containsExactly(2L);
  }

  @Test
  void readNewGoesOnFromItsCursorAndSetsMisfitsAside() throws Exception {
    use(SinkKind.ICEBERG);
    String yaml =
        """
        pipeline: loader
        owner: tests
        inputs: [{asset: raw.cases, topic: %s, connection: main, mode: read_new}]
        outputs: [%s]
        """
            .formatted(name, outputs.replace("event_time: at, ", ""));
    Job job =
        run -> {
          long unused = SparkAssets.read(run, spark, INPUT, reader -> reader.schema(CASE)).count();
          SparkAssets.write(
              run, OUTPUT, SparkAssets.read(run, spark, INPUT, reader -> reader.schema(CASE)));
        };
    send(1, 2);
    assertThat(batch(yaml, DAY, job).exitCode()).isEqualTo(ExitCode.OK);
    assertThat(batch(yaml, DAY.plusDays(1), job).exitCode()).isEqualTo(ExitCode.OK);
    sendTo(0, "secret", null, json(4, NOON, "fine"));
    assertThat(batch(yaml, DAY.plusDays(2), job).summary())
        .contains("offset 0:1 of the topic " + name)
        .doesNotContain("secret");

    RunResult lenient = batch(yaml + "dead_letters: {max_rejected: 1}", DAY.plusDays(2), job);
    assertThat(lenient.exitCode()).as(lenient.summary()).isEqualTo(ExitCode.OK);
    assertThat(ids(published())).containsExactly(1L, 2L, 4L);
  }

  private void streamThreeDays() throws IOException {
    sendTo(
        0,
        json(1, NOON.minus(Duration.ofDays(1)), "fine"),
        json(2, MIDNIGHT.minus(Duration.ofDays(1)), "fine"));
    CompletableFuture<RunResult> job = launch();
    awaitRead(job, 2);
    sendTo(0, json(3, MIDNIGHT.minusMillis(1), "fine"), json(4, MIDNIGHT, "fine"));
    sendTo(1, json(5, MIDNIGHT, "fine"));
    awaitRead(job, 5);
    stop(job);
  }

  private List<Long> read(LocalDate day) throws IOException {
    return read(day, rows -> rows);
  }

  private List<Long> read(LocalDate day, UnaryOperator<Dataset<Row>> query) throws IOException {
    List<Long> ids = new ArrayList<>();
    RunResult result =
        batch(
            "{pipeline: report, owner: tests, inputs: [{asset: gold.cases}]}",
            day,
            run -> ids.addAll(ids(query.apply(SparkAssets.read(run, spark, OUTPUT)))));
    end(CompletableFuture.completedFuture(result), ExitCode.OK);
    return ids;
  }

  private RunResult batch(String yaml, LocalDate day, Job job) throws IOException {
    return runtime(store)
        .execute(
            RunRequest.builder(load(yaml)).date(day).key(UUID.randomUUID().toString()).build(),
            job);
  }
}
