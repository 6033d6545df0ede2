package dev.penstock.spark.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.store.Approval;
import dev.penstock.spark.SparkStream;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A reset never has a query publish a result that lacks records, unless it drops the state. */
@Tag("long")
class SparkStateResetTest extends OnSparkStream {
  private static final ResetTarget COMMITTED = ResetTarget.of(ResetTarget.ResetKind.COMMITTED);
  private static final ResetTarget EARLIEST = ResetTarget.of(ResetTarget.ResetKind.EARLIEST);
  private static final ResetTarget LATEST = ResetTarget.of(ResetTarget.ResetKind.LATEST);

  @BeforeEach
  void countByHour() throws Exception {
    settings += ", checkpoint: state";
    logic = stream -> stream.write(OUTPUT, counts(stream.read(INPUT, CASE), "1 hour"));
    configure("retention.ms", "-1");
  }

  @ParameterizedTest
  @EnumSource(SinkKind.class)
  void aResetToCommittedKeepsTheOpenWindows(SinkKind kind) throws Exception {
    use(kind);
    sendAt(10, 20);
    runUntil(2);
    reset(COMMITTED);
    closeUpTo(65);

    assertThat(windows()).containsExactly("60: 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 hour | 60 | 60: 3, 120: 3, 180: 2",
        "30 minutes | 30 | 30: 1, 60: 3, 90: 5, 120: 3, 150: 2, 180: 2"
      })
  void theResetThatARefusalNamesPublishesEachWindowOnce(
      String slide, long oldestOpen, String expected) throws Exception {
    logic = stream -> stream.write(OUTPUT, counts(stream.read(INPUT, CASE), slide));
    sendAt(10, 40);
    // This record of the first hour reaches Kafka in the second.
    sendStamped(1, 55, 61);
    sendStamped(1, 63, 70);
    closeUpTo(65);
    loseCheckpoint();

    String advice = "--to " + after(oldestOpen) + " --reason";
    assertThat(refusal()).contains("has no checkpoint", advice);
    reset(COMMITTED);
    assertThat(refusal()).contains("Cannot reset " + name + " to committed", advice);
    reset(ResetTarget.at(after(oldestOpen)));
    closeUpTo(130);
    closeUpTo(180);

    assertThat(String.join(", ", windows())).isEqualTo(expected);
    assertThat(letters()).isEmpty();
  }

  @Test
  void aClosedWindowIsPublishedAgainWholeOrNotAtAll() throws Exception {
    sendAt(10, 40, 70, 80);
    closeUpTo(120);
    reset(ResetTarget.at(after(30)));
    // The first of these is for a window that stays closed, and is not dropped without a trace.
    sendStamped(0, 45, 131);
    sendStamped(0, 125, 131);
    closeUpTo(180);

    assertThat(windows()).containsExactly("60: 2", "120: 2", "120: 2", "180: 3");
    assertThat(letters())
        .extracting(ConsumerRecord::value)
        .containsExactly(json(1, after(45), "fine"));
  }

  @Test
  void aResetToEarliestLeavesOutTheWindowThatRetentionHasCut() throws Exception {
    sendAt(10, 40, 70, 80);
    closeUpTo(120);
    expire(1);
    reset(EARLIEST);
    closeUpTo(180);

    assertThat(windows()).containsExactly("60: 2", "120: 2", "120: 2", "180: 2");
  }

  @Test
  void aResetThatWouldCutAnOpenWindowMustDropTheState() throws Exception {
    sendAt(10, 70);
    closeUpTo(65);
    for (ResetTarget target : List.of(LATEST, ResetTarget.at(after(61)))) {
      reset(target);
      assertThat(refusal())
          .contains(
              "would not get its state back",
              "--to " + after(60),
              target.describe() + " --drop-state");
    }
    // A refusal has not touched the checkpoint.
    reset(COMMITTED);
    closeUpTo(125);
    reset(LATEST.withDropState(true));
    CompletableFuture<RunResult> job = launch();
    await(job, "the reset", () -> steps.stream().filter(StepSubmission::reset).count() == 2);
    stop(job);
    sendStamped(0, 100, 140);
    sendAt(150);
    closeUpTo(180);

    assertThat(windows()).containsExactly("60: 1", "120: 3", "180: 1");
    assertThat(letters()).hasSize(1);
  }

  @Test
  void timesAheadOfTheKafkaTimestampsAreAllowedFor() throws Exception {
    sendAt(10);
    sendStamped(0, 62, 55);
    closeUpTo(65);
    loseCheckpoint();
    reset(ResetTarget.at(after(60)));
    assertThat(refusal()).contains("--to " + after(53));
    reset(ResetTarget.at(after(53)));
    closeUpTo(120);

    assertThat(windows()).containsExactly("60: 1", "120: 3");
  }

  @Test
  void aLongerWindowNeedsOlderRecords() throws Exception {
    sendAt(10, 70);
    closeUpTo(65);
    logic = stream -> stream.write(OUTPUT, grouped(stream, "window(at, '1 day')"));
    reset(ResetTarget.at(after(60)));

    assertThat(refusal()).contains("--to 2026-07-03T00:00:00Z");
  }

  @Test
  void anAggregationByTheTimeItselfIsComputedAgain() throws Exception {
    logic = stream -> stream.write(OUTPUT, grouped(stream, "at"));
    sendAt(10, 70);
    closeUpTo(65);
    loseCheckpoint();
    Instant from = after(65).plusMillis(1);
    assertThat(refusal()).contains("--to " + from);
    reset(ResetTarget.at(from));
    closeUpTo(80);

    assertThat(windows()).containsExactly("10: 1", "70: 1", "75: 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "session_window(at, '20 minutes')"})
  void stateOfAnyAgeIsComputedAgainOnlyFromTheStart(String key) throws Exception {
    logic =
        stream -> {
          stream.outputMode(key.equals("id") ? OutputMode.Update() : OutputMode.Append());
          stream.write(OUTPUT, grouped(stream, key));
        };
    sendAt(10, 20);
    closeUpTo(65);
    reset(ResetTarget.at(after(15)));
    assertThat(refusal()).contains("--to earliest --reason");

    expire(1);
    reset(EARLIEST);
    assertThat(refusal())
        .contains("Kafka may no longer have", "--to earliest --drop-state")
        .doesNotContain("again from the input");
  }

  @Test
  void aCompactedOrRecreatedTopicCannotGiveTheStateBack() throws Exception {
    sendAt(10);
    closeUpTo(65);
    configure("cleanup.policy", "compact");
    reset(EARLIEST);
    assertThat(refusal()).contains("Kafka may no longer have");

    admin.deleteTopics(List.of(name)).all().get();
    createTopic(name);
    assertThat(refusal()).contains("Kafka may no longer have");
  }

  @Test
  void knownKeysOutlastAResetToCommitted() throws Exception {
    logic = stream -> stream.write(OUTPUT, stream.read(INPUT, CASE).dropDuplicates("id"));
    send(1, 2);
    runUntil(2);
    reset(COMMITTED);
    send(2, 3);
    runUntil(4);
    assertThat(ids(published())).containsExactly(1L, 2L, 3L);

    loseCheckpoint();
    reset(COMMITTED);
    assertThat(refusal()).contains("--to committed --drop-state");
    Approval asked = streams().reset(name, COMMITTED.withDropState(true), "it is gone");
    assertThat(asked.toString()).contains("It drops the query's state");
    approve(asked.id());
    send(3);
    runUntil(5);
    assertThat(ids(published())).containsExactly(1L, 2L, 3L, 3L);
  }

  @Test
  void aStoreThatKnowsNothingOfTheOpenWindowsRefusesAResetToCommitted() throws Exception {
    StreamLogic byHour = logic;
    logic = stream -> stream.write(OUTPUT, stream.read(INPUT, CASE));
    send(1);
    runUntil(1);
    store.close();
    Runnable restore = fixture.backUp();
    store = fixture.connect("operator");
    logic = byHour;
    reset(EARLIEST);
    runUntil(2);
    store.close();
    restore.run();
    store = fixture.connect("operator");

    reset(COMMITTED);
    assertThat(refusal()).contains("would not get its state back", "--to earliest --reason");
    reset(EARLIEST);
    runUntil(2);
  }

  @Test
  void anOutputThatLacksClosedWindowsIsNotToldToSkipThem() throws Exception {
    sendAt(10);
    runUntil(1);
    File output = folder.resolve("out").toFile();
    File backup = folder.resolve("backup").toFile();
    FileUtils.copyDirectory(output, backup);
    closeUpTo(65);
    FileUtils.deleteDirectory(output);
    FileUtils.copyDirectory(backup, output);

    reset(COMMITTED);
    assertThat(refusal()).contains("its output and the store differ", "--to earliest --reason");
    reset(ResetTarget.at(after(60)));
    assertThat(refusal()).contains("--to earliest --reason");
    reset(EARLIEST);
    closeUpTo(120);
    assertThat(windows()).containsExactly("60: 1", "120: 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"deduplicated", "chained", "sessions"})
  void droppingStateOfAnyAgeLeavesTheClosedWindowsAlone(String query) throws Exception {
    logic =
        stream -> {
          if (query.equals("sessions")) {
            stream.write(OUTPUT, grouped(stream, "session_window(at, '20 minutes')"));
            return;
          }
          Dataset<Row> cases = stream.read(INPUT, CASE).withWatermark("at", "10 minutes");
          stream.write(
              OUTPUT,
              (query.equals("chained")
                      ? cases
                          .groupBy(functions.expr("window(at, '5 minutes')"))
                          .count()
                          .selectExpr("window_time(window) AS at")
                      : cases.withColumn("key", functions.expr("string(at)")).dropDuplicates("key"))
                  .groupBy(functions.expr("window(at, '1 hour')"))
                  .count()
                  .selectExpr("count AS id", "window_time(window) AS at", "'hour' AS note"));
        };
    sendAt(25, 40);
    closeUpTo(65);
    List<String> closed = windows();
    reset(ResetTarget.at(after(30)).withDropState(true));
    closeUpTo(120);

    assertThat(windows()).hasSize(2).startsWith(closed.toArray(String[]::new));
    assertThat(closed).singleElement().asString().endsWith(": 2");
  }

  @Test
  void aSecondResetKnowsWhichWindowsHadClosed() throws Exception {
    sendAt(10, 40, 70);
    closeUpTo(120);
    reset(EARLIEST);
    StreamLogic whole = logic;
    // The job dies once its reset is committed, and before it has read a record again.
    logic =
        stream ->
            stream.write(
                counts(stream.read(INPUT, CASE), "1 hour"),
                batch -> {
                  throw new JobFailure(FailureClass.CONFIG_OR_BUG, "It dies.");
                });
    assertThat(refusal()).contains("It dies.");
    logic = whole;
    reset(ResetTarget.at(after(30)).withDropState(true));
    closeUpTo(180);

    assertThat(windows()).containsExactly("60: 2", "120: 1", "120: 1", "180: 2");
  }

  @Test
  void theWindowsOfATopicThatIsGoneNeverReopen() throws Exception {
    sendAt(10, 40);
    closeUpTo(65);
    admin.deleteTopics(List.of(name)).all().get();
    createTopic(name);
    configure("retention.ms", "-1");
    assertThat(refusal()).contains("made again", "add --drop-state");
    reset(ResetTarget.at(NOON).withDropState(true));
    sendAt(20);
    closeUpTo(70);
    reset(EARLIEST);
    closeUpTo(120);

    assertThat(windows()).containsExactly("60: 2", "120: 2");
    assertThat(letters()).hasSize(1);
  }

  @Test
  void aRestoredStoreCannotCutTheWindowsThatHaveClosedSince() throws Exception {
    sendAt(10);
    runUntil(1);
    store.close();
    Runnable restore = fixture.backUp();
    store = fixture.connect("operator");
    sendAt(40);
    closeUpTo(65);
    store.close();
    restore.run();
    store = fixture.connect("operator");
    reset(ResetTarget.at(after(30)).withDropState(true));
    closeUpTo(120);

    assertThat(windows()).containsExactly("60: 2", "120: 2");
  }

  @Test
  void aQueryWithCommonTablesHasStateToo() throws Exception {
    logic =
        stream -> {
          Dataset<Row> cases = stream.read(INPUT, CASE).withWatermark("at", "10 minutes");
          cases.createOrReplaceTempView("cases");
          stream.write(
              OUTPUT,
              cases
                  .sparkSession()
                  .sql(
                      """
                      WITH fine AS (SELECT at FROM cases WHERE note = 'fine'),
                        hours AS (SELECT window, count(*) AS id FROM fine GROUP BY window(at, '1 hour'))
                      SELECT id, window_time(window) AS at, 'hour' AS note FROM hours
                      """));
        };
    sendAt(10, 40);
    closeUpTo(65);
    loseCheckpoint();
    assertThat(refusal()).contains("--to " + after(60));
    reset(ResetTarget.at(after(30)));
    sendStamped(0, 45, 76);
    closeUpTo(120);

    assertThat(windows()).containsExactly("60: 2", "120: 2");
    assertThat(letters()).hasSize(1);
  }

  @Test
  void theOpenWindowsOfAnEarlierQueryAreNotDroppedUnasked() throws Exception {
    StreamLogic byHour = logic;
    logic = stream -> stream.write(OUTPUT, grouped(stream, "window(at, '1 day')"));
    sendAt(10, 70);
    closeUpTo(65);

    logic = byHour;
    reset(ResetTarget.at(after(60)));
    assertThat(refusal()).contains("--to 2026-07-03T00:00:00Z");
    logic = stream -> stream.write(OUTPUT, stream.read(INPUT, CASE));
    reset(COMMITTED);
    assertThat(refusal()).contains("--to committed --drop-state");
  }

  @Test
  void stateComesBackInOneStepHoweverSmallTheStepsAre() throws Exception {
    sendAt(10, 11, 12, 13, 14, 15, 16, 17);
    sendStamped(1, 100, 100);
    closeUpTo(95);
    settings += ", max_records: 2";
    reset(EARLIEST);
    steps.clear();
    closeUpTo(120);

    assertThat(windows()).containsExactly("60: 8", "60: 8", "120: 3");
    assertThat(steps)
        .filteredOn(it -> it.read() > 0)
        .singleElement()
        .extracting(StepSubmission::read)
        .isEqualTo(13L);
    assertThat(letters()).isEmpty();
  }

  @Test
  void aReplayedRecordIsAsFarAheadAsItsOriginal() throws Exception {
    sendAt(10);
    byte[] value = json(1, after(62), "fine").replace("\"id\": 1", "\"id\": 1.5").getBytes(UTF_8);
    producer.send(new ProducerRecord<>(name, 0, after(55).toEpochMilli(), null, value)).get();
    closeUpTo(65);
    logic =
        stream ->
            stream.write(
                OUTPUT,
                counts(stream.read(INPUT, new StructType().add("at", "timestamp")), "1 hour"));
    assertThat(operations().replay("mended")).isOne();
    runUntil(5);
    loseCheckpoint();

    assertThat(refusal()).contains("--to " + after(53));
  }

  @Test
  void aResetToATimePassesOverNoUnreadRecord() throws Exception {
    sendAt(10);
    closeUpTo(65);
    loseCheckpoint();
    admin.createPartitions(Map.of(name, NewPartitions.increaseTo(3))).all().get();
    sendStamped(2, 20, 20);
    sendStamped(2, 62, 55);
    reset(ResetTarget.at(after(60)));
    sendStamped(2, 130, 130);
    closeUpTo(120);

    assertThat(windows()).containsExactly("60: 1", "120: 3");
    assertThat(letters())
        .extracting(ConsumerRecord::value)
        .containsExactly(json(1, after(20), "fine"));
  }

  @Test
  void retentionMayHaveTakenARecordThatCameEarly() throws Exception {
    sendAt(10, 62, 58, 70);
    closeUpTo(120);
    expire(2);
    reset(EARLIEST);
    closeUpTo(180);

    assertThat(windows()).containsExactly("60: 2", "120: 2", "180: 2");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theOldestRecordLeftMayBeFarOutOfOrder(boolean inALaterStep) throws Exception {
    sendAt(10, 100);
    if (inALaterStep) {
      runUntil(2);
    }
    sendAt(20, 110);
    closeUpTo(120);
    expire(2);
    reset(EARLIEST);
    closeUpTo(180);

    assertThat(windows()).filteredOn(it -> it.startsWith("120")).containsExactly("120: 2");
  }

  @Test
  void anOpenDayKeepsTheClosedHoursThatAreReadAgain() throws Exception {
    logic =
        stream ->
            stream.write(
                OUTPUT,
                counts(stream.read(INPUT, CASE), "1 hour")
                    .groupBy(functions.expr("window(at, '1 day')"))
                    .agg(functions.sum("id").as("id"))
                    .selectExpr("id", "window_time(window) AS at", "'day' AS note"));
    sendAt(-800, 10, 40);
    closeUpTo(65);
    expire(1);
    reset(EARLIEST.withDropState(true));
    closeUpTo(720);

    assertThat(windows()).containsExactly("-720: 1", "720: 4");
  }

  private static Dataset<Row> grouped(SparkStream stream, String key) {
    return stream
        .read(INPUT, CASE)
        .withWatermark("at", "10 minutes")
        .groupBy(functions.col("note"), functions.expr(key))
        .agg(functions.count("id").as("records"), functions.max("at").as("last"))
        .selectExpr("records AS id", "last AS at", "note");
  }

  /** Sends records that Kafka stamps with their event time, in minutes after noon. */
  private void sendAt(long... minutes) {
    LongStream.of(minutes).forEach(minute -> sendStamped(0, minute, minute));
  }

  private void sendStamped(int partition, long happened, long stamped) {
    byte[] value = json(1, after(happened), "fine").getBytes(UTF_8);
    var unused =
        producer.send(
            new ProducerRecord<>(name, partition, after(stamped).toEpochMilli(), null, value));
    producer.flush();
  }

  /** Runs the stream until its watermark is there, with one more record in each partition. */
  private void closeUpTo(long minute) throws IOException {
    sendStamped(0, minute + 10, minute + 10);
    sendStamped(1, minute + 10, minute + 10);
    CompletableFuture<RunResult> job = launch();
    awaitWatermark(job, after(minute));
    stop(job);
  }

  /** Each published window, as the minute at which it ends and its count. */
  private List<String> windows() {
    return published().orderBy("at").collectAsList().stream()
        .map(
            row ->
                Math.round(
                        Duration.between(NOON, row.getTimestamp(1).toInstant()).toMillis()
                            / 60_000.0)
                    + ": "
                    + row.getLong(0))
        .toList();
  }

  private String refusal() throws IOException {
    return end(launch(), ExitCode.FAILED).summary();
  }

  private void loseCheckpoint() throws IOException {
    FileUtils.deleteDirectory(folder.resolve("state").toFile());
  }

  private void expire(long records) throws Exception {
    admin
        .deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(records)))
        .all()
        .get();
  }

  private void configure(String key, String value) throws Exception {
    AlterConfigOp change = new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET);
    admin
        .incrementalAlterConfigs(
            Map.of(new ConfigResource(ConfigResource.Type.TOPIC, name), List.of(change)))
        .all()
        .get();
  }
}
