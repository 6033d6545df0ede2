package dev.penstock.kafkastreams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.internal.client.Positions;
import dev.penstock.kafka.stream.RecordedStreamCases;
import dev.penstock.kafka.stream.Sale;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class KafkaStreamingTest extends RecordedStreamCases {
  record Slim(long orderId, Instant placedAt) {}

  @Override
  protected String runtime() {
    return "kafka-streams";
  }

  @Override
  protected Job copying() {
    return job(
        stream ->
            stream.write(
                "orders",
                stream
                    .read("raw", Sale.class)
                    .repartition(
                        Repartitioned.with(Serdes.String(), stream.serde(Sale.class))
                            .withNumberOfPartitions(2))
                    .mapValues(sale -> sale == null ? null : sale.handled())));
  }

  @Test
  void settingsAndTopologiesThatBreakAGuaranteeAreRefused() {
    createTopics(1);

    assertThat(
            refusal(
                job(
                    stream -> {
                      stream.write("orders", stream.read("raw", Sale.class));
                      stream.settings().put("processing.guarantee", "at_least_once");
                      stream.settings().put("main.consumer.isolation.level", "read_uncommitted");
                      stream
                          .settings()
                          .put(
                              "deserialization.exception.handler",
                              LogAndContinueExceptionHandler.class);
                    })))
        .contains(
            "processing.guarantee must be exactly_once_v2",
            "isolation.level must be read_committed",
            "deserialization.exception.handler must not be set");
    assertThat(
            refusal(
                job(
                    stream -> {
                      KStream<String, Sale> sales = stream.read("raw", Sale.class);
                      stream.write("orders", sales);
                      sales.to(pipelineId() + ".out");
                    })))
        .contains("past the row rules");
    assertThat(refusal(job(stream -> stream.read("raw", Sale.class))))
        .contains("its job does not write orders");
  }

  @Tag("long")
  @Test
  void aClassThatLacksAColumnWritesNothing() {
    createTopics(1);
    sell(DAY, 5, 1);

    assertThat(refusal(job(stream -> stream.write("orders", stream.read("raw", Slim.class)))))
        .contains("Slim to orders", "amount");
    assertThat(rows()).isEmpty();
  }

  @Tag("long")
  @Test
  void aDeletionSkipsTheRulesOnValues() {
    createTopics(1);
    produce("7", null);
    launch(copying());
    awaitRows(1);
    finish();

    assertThat(rows()).containsExactly("7=null");
    assertThat(reasons()).isEmpty();
  }

  @Tag("long")
  @Test
  void windowsGoByEventTimeKeepTheirStateAndDropNothingUnnoticed() {
    createTopics(1);
    sell(DAY, 5, 1, 2);
    assertThat(refusal(job(stream -> countByHour(stream, ""))))
        .contains("penstock.held.rows=accept");
    assertThat(refusal(job(stream -> countByHour(stream, "named"))))
        .contains("penstock.held.rows=accept");
    Job counting =
        job(
            stream -> {
              stream.settings().put("penstock.held.rows", "accept");
              countByHour(stream, "named");
            });
    launch(counting);
    awaitUntil(status -> status.watermark().isPresent());
    finish();
    produce("8", null);
    sell(Instant.parse("9000-01-01T00:00:00Z"), 5, 9);
    sell(DAY, 5, 3);
    sell(DAY.plusSeconds(7200), 5, 4);
    launch(counting);
    awaitRows(1);
    finish();
    assertThat(rows()).singleElement().asString().contains("\"amount\":4", DAY.toString());

    sell(DAY, 5, 5);
    assertThat(refusal(counting)).contains("Kafka Streams dropped 1 record");
    resetTo(ResetTarget.ResetKind.EARLIEST);
    assertThat(refusal(counting)).contains("Give it a new application.id");
  }

  @Tag("long")
  @Test
  void aKeyThatCannotBeDecodedMakesADeadLetter() {
    createTopics(1);
    sell(DAY, 5, 1, 1234);
    launch(job(stream -> stream.write("orders", stream.read("raw", Serdes.Integer(), Sale.class))));
    awaitRows(1);
    finish();

    assertThat(reasons()).singleElement().asString().contains("its key cannot be decoded");
  }

  @Tag("long")
  @Test
  void aFailedWindowEndsEveryProcessBeforeItsStepIsRecorded() throws Exception {
    createTopics(2);
    sell(DAY, 5, 1);
    CompletableFuture<RunResult> holder = launchBeside(copying());
    awaitRows(1);
    CompletableFuture<RunResult> other = launchBeside(copying());
    awaitUntil(any -> kafka().members(pipelineId()) == 2);
    sell(DAY, 5000, LongStream.rangeClosed(2, 200).toArray());

    assertThat(List.of(holder.get(), other.get()))
        .extracting(RunResult::exitCode)
        .containsOnly(ExitCode.FAILED);
    assertThat(rows()).hasSize((int) recordedRows());
  }

  private static void countByHour(StreamTopology stream, String name) {
    var closed = Suppressed.untilWindowCloses(Suppressed.BufferConfig.unbounded());
    stream.write(
        "orders",
        stream
            .read("raw", Sale.class)
            .filter((key, sale) -> sale != null)
            .groupBy((key, sale) -> "all", Grouped.with(Serdes.String(), stream.serde(Sale.class)))
            .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
            .count()
            .suppress(name.isEmpty() ? closed : closed.withName(name))
            .toStream()
            .mapValues((window, count) -> new Sale(0, count, window.window().startTime())));
  }

  @Tag("long")
  @Test
  void processesShareAnAttemptAndOneTakesOverWhenItsHolderDies() throws Exception {
    createTopics(2);
    sell(DAY, 5, 1);
    Process holder = launchChild(1);
    List<CompletableFuture<RunResult>> others =
        List.of(launchBeside(copying()), launchBeside(copying()));
    awaitUntil(any -> kafka().members(pipelineId()) == 3);
    sell(DAY, 5, LongStream.rangeClosed(2, 30).toArray());
    awaitRows(30);
    awaitUntil(any -> recordedRows() == 30);
    assertThat(attempts()).isEqualTo(1);

    holder.destroyForcibly().waitFor();
    sell(DAY, 5, LongStream.rangeClosed(31, 60).toArray());
    awaitRows(60);
    String runId = standing().runId();
    orderStop();

    for (CompletableFuture<RunResult> other : others) {
      assertThat(other.get().exitCode()).as(other.get().summary()).isEqualTo(ExitCode.OK);
    }
    assertThat(standing().runId()).isEqualTo(runId);
    assertThat(attempts()).isEqualTo(2);
    assertThat(rows()).hasSize(60);
    assertThat(recordedRows()).isEqualTo(60);
  }

  @Tag("long")
  @Test
  void aGroupThatSomebodyHasMovedNeedsAReset() {
    createTopics(1);
    sell(DAY, 5, 1, 2);
    launch(copying());
    awaitRows(2);
    finish();
    sell(DAY, 5, 3, 4);

    for (long offset : new long[] {1, 3}) {
      kafka()
          .mirror(
              pipelineId(),
              Positions.map(standing().position(), (partition, old) -> offset),
              Duration.ofSeconds(10));
      assertThat(refusal(copying())).contains("Somebody has moved the group");
    }
    resetTo(ResetTarget.ResetKind.COMMITTED);
    launch(copying());
    awaitRows(3);
    finish();
    assertThat(rows()).extracting(row -> row.charAt(0)).containsExactlyInAnyOrder('1', '2', '4');
  }

  private Job job(KafkaStreamsJob topology) {
    return KafkaStreaming.job(
        stream -> {
          stream
              .settings()
              .put("state.dir", home().resolve("state-" + UUID.randomUUID()).toString());
          stream.settings().put("session.timeout.ms", "6000");
          stream.settings().put("heartbeat.interval.ms", "500");
          stream.settings().put("metadata.max.age.ms", "1000");
          topology.define(stream);
        });
  }
}
