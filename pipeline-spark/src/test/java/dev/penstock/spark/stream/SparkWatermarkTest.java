package dev.penstock.spark.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class SparkWatermarkTest extends OnSparkStream {
  /** S16. */
  @Test
  void anUnusedPartitionHoldsTheWatermarkOnlyUntilItIsIdle() throws Exception {
    settings += ", idle: 3s";
    sendTo(0, json(1, NOON, "fine"));
    CompletableFuture<RunResult> job = launch();

    await(
        job,
        "the watermark",
        () -> streams().list().stream().anyMatch(it -> it.watermark().isPresent()));
    assertThat(status().watermark()).contains(NOON);
    stop(job);
    assertThat(folder.resolve("out").toFile().list())
        .filteredOn(it -> it.startsWith("penstock_step"))
        .hasSize(1);
  }

  /** S17: Spark's own watermark follows the fastest partition. */
  @Test
  void anUnreadBacklogIsNeverPassed() throws Exception {
    settings += ", idle: 10ms, max_records: 2";
    logic =
        stream -> stream.write(OUTPUT, stream.read(INPUT, CASE).withWatermark("at", "0 seconds"));
    for (int i = 0; i < 3; i++) {
      sendTo(0, json(i, NOON.plus(Duration.ofDays(1 + i)), "ahead"));
      sendTo(1, json(10 + i, NOON.plusSeconds(i), "behind"));
    }
    CompletableFuture<RunResult> job = launch();
    awaitRead(job, 6);
    stop(job);

    assertThat(steps)
        .filteredOn(step -> step.position().offset(name, 1).orElse(0L) < 3)
        .hasSizeGreaterThan(2)
        .anyMatch(step -> step.watermark().isPresent())
        .allSatisfy(
            step -> assertThat(step.watermark().orElse(NOON)).isBefore(NOON.plusSeconds(2)));
  }

  @Test
  void theWatermarkPassesAWindowOnlyWithItsRow() throws Exception {
    logic =
        stream ->
            stream.write(
                OUTPUT,
                stream
                    .read(INPUT, CASE)
                    .withWatermark("at", "10 minutes")
                    .groupBy(functions.window(functions.col("at"), "1 hour"))
                    .count()
                    .selectExpr("count AS id", "window.start AS at", "'hour' AS note"));
    send(1, 2);
    Instant later = NOON.plus(Duration.ofMinutes(75));
    IntStream.of(0, 1).forEach(partition -> sendTo(partition, json(3, later, "fine")));
    CompletableFuture<RunResult> job = launch();
    await(
        job, "the watermark", () -> steps.stream().anyMatch(step -> step.watermark().isPresent()));
    stop(job);

    StepSubmission first =
        steps.stream().filter(step -> step.watermark().isPresent()).findFirst().orElseThrow();
    assertThat(first.watermark()).contains(later.minus(Duration.ofMinutes(10)));
    assertThat(first.output(OUTPUT).rows()).isEqualTo(1);
    assertThat(ids(published())).containsExactly(2L);
  }

  /** S21. */
  @Test
  void abortedRecordsAreNotReadAndLeaveNoLag() throws Exception {
    try (KafkaProducer<String, String> writer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker, "transactional.id", name),
            new StringSerializer(),
            new StringSerializer())) {
      writer.initTransactions();
      for (long id : List.of(1L, 2L)) {
        writer.beginTransaction();
        writer.send(new ProducerRecord<>(name, 0, null, json(id, NOON, "fine"))).get();
        if (id == 1) {
          writer.commitTransaction();
        } else {
          writer.abortTransaction();
        }
      }
    }
    CompletableFuture<RunResult> job = launch();
    awaitRead(job, 1);
    await(
        job,
        "no lag",
        () ->
            status().position().offset(name, 0).equals(Optional.of(4L))
                && status().lag().filter(it -> it.offsets() == 0).isPresent());
    stop(job);

    assertThat(ids(published())).containsExactly(1L);
  }
}
