package dev.penstock.spark.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.spark.internal.sink.iceberg.Lake;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Records that Spark or a table would lose or choke on, and what a replay makes of letters. */
@Tag("long")
class SparkLettersTest extends OnSparkStream {
  private static final Instant FUTURE = Instant.parse("2262-07-03T12:00:00Z");

  @Test
  void futureAndLateRecordsAreLettersAndAreNotCounted() throws Exception {
    logic =
        stream ->
            stream.write(
                OUTPUT, counts(stream.read(INPUT, CASE).where("note != 'ignored'"), "1 hour"));
    sendTo(0, json(9, FUTURE, "typo"));
    CompletableFuture<RunResult> job = launch();
    awaitRead(job, 1);
    send(1, 2);
    sendToBoth(after(90));
    awaitWatermark(job, after(80));

    // The last of these is behind the watermark too, but its window is still open.
    sendTo(
        0, json(4, after(30), "late"), json(5, after(30), "ignored"), json(6, after(65), "fine"));
    awaitRead(job, 8);
    assertThat(operations().replay("try again")).isEqualTo(2);
    awaitRead(job, 10);
    sendToBoth(after(200));
    awaitWatermark(job, after(190));
    stop(job);

    assertThat(ids(published())).containsExactly(2L, 3L);
    assertThat(letters())
        .extracting(ConsumerRecord::value)
        .containsExactly(
            json(9, FUTURE, "typo"),
            json(4, after(30), "late"),
            json(9, FUTURE, "typo"),
            json(4, after(30), "late"));
    assertThat(operations().waitingLetters())
        .extracting(StreamOperations.LetterGroup::reason)
        .containsExactlyInAnyOrder(
            "its event time is in the future", "it is later than the query's withWatermark allows");
  }

  @Test
  void aComputedTimeIsFollowedThroughSlidingWindows() throws Exception {
    logic =
        stream ->
            stream.write(
                OUTPUT,
                counts(
                    stream
                        .read(INPUT, CASE)
                        .selectExpr("to_timestamp(note) + INTERVAL 10 MINUTES AS at"),
                    "30 minutes"));
    sendTo(0, json(1, after(300), after(70).toString()));
    sendTo(1, json(2, after(300), FUTURE.toString()));
    CompletableFuture<RunResult> job = launch();
    awaitWatermark(job, after(70));
    sendTo(
        0,
        json(3, after(300), after(25).toString()),
        json(4, after(300), after(55).toString()),
        json(5, after(300), after(200).toString()));
    awaitWatermark(job, after(200));
    stop(job);

    assertThat(ids(published())).containsExactly(2L, 2L);
    assertThat(letters()).extracting(it -> it.value().substring(7, 8)).containsExactly("2", "3");
  }

  @Test
  void aLateRecordOfASelfJoinIsOneLetter() throws Exception {
    logic =
        stream -> {
          Dataset<Row> cases =
              stream.read(INPUT, CASE).withWatermark("at", "10 minutes").dropDuplicates("id", "at");
          stream.write(
              OUTPUT,
              cases
                  .as("a")
                  .join(cases.as("b"), functions.expr("a.id = b.id AND a.at = b.at"))
                  .select("a.*"));
        };
    sendToBoth(after(70));
    CompletableFuture<RunResult> job = launch();
    awaitWatermark(job, after(60));
    sendTo(0, json(4, after(60), "late"), json(5, after(61), "fine"));
    awaitRead(job, 4);
    stop(job);

    assertThat(ids(published())).containsExactly(3L, 5L);
    assertThat(letters())
        .extracting(ConsumerRecord::value)
        .containsExactly(json(4, after(60), "late"));
  }

  @Test
  void aStatefulQueryWhoseTimeIsHiddenIsRefused() throws Exception {
    logic =
        stream ->
            stream.write(
                OUTPUT,
                stream
                    .read(INPUT, CASE)
                    .selectExpr("id", "explode(array(at)) AS at", "note")
                    .withWatermark("at", "1 minute")
                    .dropDuplicates("id"));

    assertThat(launch().get(1, TimeUnit.MINUTES).summary())
        .contains("the column at of withWatermark");
  }

  @Test
  void aRestartOnQuietInputDoesNotPassAnOpenWindow() throws Exception {
    logic = stream -> stream.write(OUTPUT, counts(stream.read(INPUT, CASE), "1 hour"));
    send(1, 2);
    sendToBoth(after(75));
    step = "1m";
    runUntil(4);

    step = "100ms";
    CompletableFuture<RunResult> job = launch();
    // Spark may run no batch on quiet input after a restart, so the job gets many turns to go
    // wrong.
    Instant until = Instant.now().plusSeconds(8);
    await(
        job,
        "some quiet turns",
        () -> status().watermark().isPresent() || Instant.now().isAfter(until));
    sendToBoth(after(75));
    awaitWatermark(job, after(65));
    stop(job);

    assertThat(
            steps.stream()
                .filter(it -> it.watermark().isPresent())
                .findFirst()
                .orElseThrow()
                .output(OUTPUT)
                .rows())
        .isEqualTo(1);
    assertThat(ids(published())).containsExactly(2L);
  }

  @Test
  void aReplayFeedsBackOnlyTheLettersOfCommittedSteps() throws Exception {
    sendTo(
        0,
        json(-1, NOON, "negative"),
        "{\"id\": 2.5, \"at\": \"%s\", \"note\": \"half\"}".formatted(NOON));
    StoreTrap trap = new StoreTrap(StoreTrap.Stage.LETTERS_SENT);
    awaitFrozen(launch(trap), trap);
    assertThat(letters()).hasSize(2);
    assertThat(operations().replay("too soon")).isZero();
    runUntil(2);
    assertThat(letters()).hasSize(4);

    allowNegativeIds();
    StructType mended = (StructType) DataType.fromDDL("id double, at timestamp, note string");
    logic =
        stream ->
            stream.write(
                OUTPUT,
                stream.read(INPUT, mended).withColumn("id", functions.expr("bigint(id * 10)")));
    assertThat(operations().replay("mended")).isEqualTo(2);
    runUntil(4);

    assertThat(ids(published())).containsExactly(-1L, 25L);
  }

  @Test
  void aResetToCommittedKeepsTheLettersOfStepsWithNoRows() throws Exception {
    send(1);
    runUntil(1);
    send(-1);
    runUntil(2);
    reset(ResetTarget.of(ResetTarget.ResetKind.COMMITTED));
    send(2);
    runUntil(3);

    allowNegativeIds();
    assertThat(operations().replay("mended")).isOne();
    runUntil(4);
    assertThat(ids(published())).containsExactly(-1L, 1L, 2L);
  }

  @Test
  void aReplayAfterARestoreAndAResetFeedsBackEachLetterOnce() throws Exception {
    send(1, -1);
    runUntil(2);
    store.close();
    Runnable restore = fixture.backUp();
    store = fixture.connect("operator");
    // The sink has this step and the restored store has not, so its letter counts.
    sendTo(0, json(2, NOON, "fine"), json(-2, NOON, "negative"));
    runUntil(4);
    // This step never commits, so its letter is sent again after the reset.
    send(-3);
    StoreTrap trap = new StoreTrap(StoreTrap.Stage.LETTERS_SENT);
    awaitFrozen(launch(trap), trap);
    store.close();
    restore.run();
    store = fixture.connect("operator");

    assertThat(end(launch(), ExitCode.FAILED).summary()).contains("--to committed");
    reset(ResetTarget.of(ResetTarget.ResetKind.COMMITTED));
    runUntil(3);
    assertThat(letters()).hasSize(4);
    allowNegativeIds();
    assertThat(operations().replay("mended")).isEqualTo(3);
    // Letters that are replayed and not yet read outlast a reset too.
    reset(ResetTarget.of(ResetTarget.ResetKind.COMMITTED));
    runUntil(6);

    assertThat(ids(published())).containsExactly(-3L, -2L, -1L, 1L, 2L);
    assertThat(operations().replay("again")).isZero();
  }

  @Test
  void whatAnIcebergTypeHasNoRoomForIsALetter() throws Exception {
    sink = SinkKind.ICEBERG;
    StructType inner = new StructType().add("code", "int", false);
    StructType columns =
        CASE.add("small", "int")
            .add("price", "decimal(4,2)")
            .add("inner", inner)
            .add("items", DataTypes.createArrayType(DataTypes.IntegerType, false));
    Lake.create(table(), SparkSchemaUtil.convert(columns), PartitionSpec.unpartitioned(), Map.of());
    output("sink: iceberg, table: %s, mode: append".formatted(table()));
    StructType wide =
        CASE.add("small", "bigint")
            .add("price", "double")
            .add("inner", "struct<code:bigint>")
            .add("items", "array<bigint>");
    logic = stream -> stream.write(OUTPUT, stream.read(INPUT, wide));
    List<String> cells =
        List.of(
            "'small': -2147483648, 'price': 99.99, 'inner': {'code': 1}, 'items': [1]",
            "'inner': null",
            "'small': 2147483648",
            "'price': 99.999",
            "'inner': {'code': null}",
            "'inner': {'code': 3000000000}",
            "'items': [1, null]");
    for (int i = 0; i < cells.size(); i++) {
      sendTo(
          0,
          "{'id': %s, 'at': '%s', 'note': 'x', %s}"
              .formatted(i, NOON, cells.get(i))
              .replace('\'', '"'));
    }
    runUntil(cells.size());

    assertThat(ids(published())).containsExactly(0L, 1L);
    assertThat(operations().waitingLetters())
        .extracting(StreamOperations.LetterGroup::reason)
        .containsExactlyInAnyOrder(
            "the value of small does not fit the table's type int",
            "the value of price does not fit the table's type decimal(4, 2)",
            "the table allows no null in inner.code",
            "the value of inner.code does not fit the table's type int",
            "the table allows no null in items.element");
  }
}
