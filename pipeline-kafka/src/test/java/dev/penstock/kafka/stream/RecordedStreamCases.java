package dev.penstock.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.store.AssetState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds on each engine that commits by itself. */
public abstract class RecordedStreamCases extends RecordedStreamTestBase {
  private static final Instant TOMORROW = NOON.plus(Duration.ofDays(1));

  private boolean isExact() {
    return runtime().equals("kafka-streams");
  }

  @Test
  void s13S16S19RowsAreScreenedAndRecordedUntilAWindowRuleFails() {
    topics(2);
    sell(NOON, 5, 1, 2);
    sell(NOON, -1, 3);
    produce("4", "{broken".getBytes(UTF_8));
    Launch job = start(store, definition(), copying());
    awaitRows(2);
    awaitStatus(
        name,
        status ->
            status.totals().letters() == 2
                && status.watermark().equals(Optional.of(NOON.minusSeconds(10))));
    assertThat(runDaily()).isEqualTo(ExitCode.WAITING);
    assertThat(letters())
        .extracting(DeadLetterRecord::asset)
        .containsExactlyInAnyOrder("raw", "orders");
    assertThat(reasons()).anyMatch(it -> it.contains("amount is below 0"));

    sell(TOMORROW, 5, 5);
    awaitStatus(name, status -> status.watermark().equals(Optional.of(TOMORROW.minusSeconds(10))));
    assertThat(runDaily()).isEqualTo(ExitCode.OK);
    assertThat(daily).containsExactlyInAnyOrder(1L, 2L);
    assertThat(stateOf("gold.daily")).isEqualTo(AssetState.FRESH);
    sell(NOON, 5, 6);
    await(() -> stateOf("gold.daily") == AssetState.STALE);

    sell(TOMORROW, 987654321, 7);
    RunResult result = job.ended();
    assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
    assertThat(result.summary()).contains("broke not_too_much after its rows were visible");
    assertThat(stateOf("orders")).isEqualTo(AssetState.INVALID);
    assertThat(written()).containsExactlyInAnyOrder(1, 2, 5, 6, 7);
    assertThat(recordedRows()).isEqualTo(5);
    assertThat(
            JsonCodec.write(
                List.of(
                    store.streams().peek(name),
                    store.streams().history(name, Optional.empty(), 99))))
        .doesNotContain("987654321");
  }

  @Test
  void aBlockingWindowRuleIsRefusedUnlessTheDefinitionAcceptsThatItActsLate() {
    String unaccepted = yaml("").replace("window_rules: afterwards,", "");

    assertThatThrownBy(() -> StreamRules.check(((LoadedDefinition) load(unaccepted)).spec()))
        .hasMessageContainingAll(
            "2 problems",
            "can judge the rule not_too_much only after readers see the rows",
            "the limits under dead_letters",
            "window_rules: afterwards");
    assertThatThrownBy(() -> load(yaml("").replace("runtime: " + runtime(), "runtime: kafka")))
        .hasMessageContaining("is only for kafka-streams and beam");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"handler", "decide", "confirm", "report"})
  void s1S14AKillLosesNoRow(String stage) throws Exception {
    topics(2);
    sell(NOON, 5, 1);
    Process first = child(stage, "-D" + Sale.FATAL + "=" + (stage.equals("handler") ? 40 : -1));
    awaitRecorded(1);
    sell(NOON, -1, 99);
    sell(NOON, 5, LongStream.rangeClosed(2, 60).toArray());
    assertThat(first.waitFor()).isEqualTo(9);
    sell(TOMORROW, 5, 61);
    awaitLapse();

    launch(copying());
    awaitStatus(
        name, status -> status.watermark().filter(TOMORROW.minusSeconds(11)::isBefore).isPresent());
    assertThat(runDaily()).isEqualTo(ExitCode.OK);
    finish();

    assertThat(Set.copyOf(daily)).hasSize(60);
    assertThat(Set.copyOf(written())).hasSize(61).doesNotContain(99);
    if (isExact()) {
      assertThat(written()).hasSize(61);
      assertThat(letters()).hasSize(1);
      assertThat(recordedRows()).isEqualTo(61);
      assertThat(status().totals()).extracting("read", "letters").containsExactly(62L, 1L);
    }
  }

  @Tag("long")
  @Test
  void s2ARivalLeavesTheOwnerAloneAndAFrozenJobEndsWhenItWakes() throws Exception {
    topics(2);
    sell(NOON, 5, 1);
    Process frozen = child("none");
    awaitRecorded(1);
    assertThat(start(store, definition("max_lag: 3m"), copying()).ended().exitCode())
        .isEqualTo(ExitCode.BUSY);
    sell(NOON, 5, 2);
    awaitRecorded(2);

    signal(frozen, "STOP");
    sell(NOON, 5, 3);
    awaitLapse();
    launch(copying());
    awaitRows(3);
    signal(frozen, "CONT");
    sell(NOON, 5, 4);
    assertThat(frozen.waitFor()).isNotZero();
    sell(NOON, 5, 5);
    awaitRows(5);
    finish();

    assertThat(isExact() ? written() : Set.copyOf(written()))
        .containsExactlyInAnyOrder(1, 2, 3, 4, 5);
  }

  @Tag("long")
  @Test
  void s3AnOutageOfTheStoreDelaysTheRecordAndLosesNothing() {
    topics(1);
    sell(NOON, 5, 1);
    AtomicBoolean down = new AtomicBoolean();
    AtomicInteger refused = new AtomicInteger();
    Launch job =
        start(
            WatchedStore.of(
                store,
                call -> {
                  if (down.get()) {
                    refused.incrementAndGet();
                    throw new StoreUnavailable("The store is down.");
                  }
                }),
            load(yaml("").replace("lease: 4s", "lease: 1m")),
            copying());
    awaitRows(1);
    down.set(true);
    sell(TOMORROW, 5, 2);
    await(() -> rows().size() == 2 && refused.get() > 2);
    assertThat(runDaily()).isEqualTo(ExitCode.WAITING);

    down.set(false);
    awaitRows(2);
    stop(job);
    assertThat(written()).containsExactly(1, 2);
    assertThat(recordedRows()).isEqualTo(2);
    assertThat(runDaily()).isEqualTo(ExitCode.OK);
  }

  @Tag("long")
  @Test
  void s17S22ADayIsNotCompleteWhileItsRowsWaitAndAHangIsStalled() {
    topics(2);
    Sale.hold = new CountDownLatch(1);
    sell(NOON, 5, 1);
    launch(copying());
    awaitRows(1);
    sell(TOMORROW, Sale.HELD, 2);
    awaitRead(2);
    sell(TOMORROW, 5, 3);
    awaitStatus(name, status -> status.health() == StreamStatus.StreamHealth.STALLED);
    assertThat(runDaily()).isEqualTo(ExitCode.WAITING);

    Sale.hold.countDown();
    awaitStatus(name, status -> status.watermark().equals(Optional.of(TOMORROW.minusSeconds(10))));
    assertThat(runDaily()).isEqualTo(ExitCode.OK);
    assertThat(daily).containsExactly(1L);
    finish();
  }

  @Tag("long")
  @Test
  void s18ALetterThatIsSentAgainFailsOnceMoreAndDoesNotGrow() {
    topics(1);
    produce("1", "null".getBytes(UTF_8));
    launch(copying());
    awaitStatus(name, status -> status.totals().letters() == 1);
    ConsumerRecord<byte[], byte[]> first = settled(own.deadLetters()).get(0);
    send(producer, new ProducerRecord<>(in, 0, first.key(), first.value(), first.headers()));
    awaitStatus(name, status -> status.totals().letters() == 2);
    finish();

    assertThat(settled(own.deadLetters()))
        .hasSize(2)
        .allSatisfy(it -> assertThat(it.headers()).hasSameSizeAs(first.headers()));
    assertThat(operations().waitingLetters()).singleElement().extracting("letters").isEqualTo(2L);
    assertThatThrownBy(() -> operations().replay("mended"))
        .hasMessageContaining("to their input topic again");
    assertThatThrownBy(() -> operations().release())
        .hasMessageContaining("Penstock opens no transaction");
  }

  @Tag("long")
  @Test
  void s20OffsetsThatHaveExpiredAreNamedAndAResetGoesOn() throws Exception {
    topics(1);
    sell(NOON, 5, 1);
    launch(copying());
    awaitRows(1);
    finish();
    sell(NOON, 5, 2, 3, 4);
    admin
        .deleteRecords(Map.of(new TopicPartition(in, 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();

    assertThat(refusal(copying()))
        .contains("offsets 1 to 2 of " + in + ", partition 0, expired before they were read");
    resetTo(ResetTarget.ResetKind.EARLIEST);
    launch(copying());
    awaitRows(2);
    finish();
    resetTo(ResetTarget.ResetKind.EARLIEST);
    launch(copying());
    await(() -> rows().size() == 3);
    finish();
    assertThat(written()).containsExactly(1, 4, 4);
    assertThat(recordedRows()).isEqualTo(3);
  }

  @Tag("long")
  @Test
  void s21AQuietTransactionalTopicHasNoLagAndANewPartitionIsRead() throws Exception {
    topics(1);
    try (Producer<byte[], byte[]> upstream =
        producer(Map.of("transactional.id", name + ".upstream"))) {
      upstream.initTransactions();
      upstream.beginTransaction();
      send(upstream, new ProducerRecord<>(in, order(1, 1, NOON)));
      upstream.abortTransaction();
    }
    launch(copying());
    awaitStatus(
        name,
        status ->
            status.position().total() == 2
                && status.lag().filter(lag -> lag.offsets() == 0).isPresent());
    finish();

    launch(copying());
    sell(NOON, 5, 2);
    awaitRows(1);
    admin.createPartitions(Map.of(in, NewPartitions.increaseTo(2))).all().get();
    try (Producer<byte[], byte[]> fresh = producer(Map.of("metadata.max.age.ms", "100"))) {
      send(fresh, new ProducerRecord<>(in, 1, "3".getBytes(UTF_8), order(3, 1, NOON)));
    }
    awaitRows(2);
    finish();
    assertThat(written()).containsExactly(2, 3);
  }

  @Tag("long")
  @Test
  void aStreamGoesOnAfterAFailedWindow() {
    topics(1);
    sell(NOON, 5000, 1);
    Definition definition = load(yaml("").replace("window: 1s", "window: 1h"));
    assertThat(start(store, definition, copying()).ended().exitCode()).isEqualTo(ExitCode.FAILED);

    sell(NOON, 5, 2);
    Launch again = start(store, definition, copying());
    awaitRows(2);
    stop(again);
    assertThat(written()).containsExactly(1, 2);
    assertThat(stateOf("orders")).isEqualTo(AssetState.INVALID);
  }

  private static void signal(Process process, String signal) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                .start()
                .waitFor())
        .isZero();
  }
}
