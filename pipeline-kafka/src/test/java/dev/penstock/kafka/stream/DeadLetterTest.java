package dev.penstock.kafka.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.kafka.internal.client.MarkerTransactions;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.letter.LetterReplay;
import dev.penstock.kafka.internal.letter.LetterSource;
import dev.penstock.kafka.internal.letter.LetterTopic;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DeadLetterTest extends BrokerTestBase {
  @Test
  void s18EveryKindOfBadRecordBecomesOneLetterAndWritesNoRow() {
    topics(1);
    send(0, null);
    send(0, "secret-cell".getBytes(UTF_8));
    send(0, "{\"order_id\":3,\"amount\":1}".getBytes(UTF_8));
    send(4, 5, 6, 7, 8);
    AtomicBoolean flaky = new AtomicBoolean(true);
    Launch job =
        start(
            definition(),
            stream ->
                stream.each(
                    "raw",
                    Order.class,
                    (order, to) -> {
                      to.write("orders", order);
                      if (order.orderId() == 4) {
                        to.write("orders", new Order(4, -1, NOON));
                      } else if (order.orderId() == 5) {
                        throw new IllegalStateException("secret-cell");
                      } else if (order.orderId() == 6) {
                        to.write(
                            "orders",
                            Map.of(
                                "order_id", 6, "placed_at", NOON, "note", "x".repeat(1_100_000)));
                      } else if (order.orderId() == 7) {
                        to.write("orders", Map.of("order_id", 7));
                      } else if (flaky.getAndSet(false)) {
                        throw new JobFailure(FailureClass.TRANSIENT, "The service is busy.");
                      }
                    }));
    awaitRead(8);
    stop(job);

    assertThat(written()).containsExactly(8);
    List<DeadLetterRecord> letters = letters();
    assertThat(letters)
        .extracting(it -> it.origin().offset())
        .containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L);
    List<String> reasons =
        List.of(
            "tombstone",
            "not valid JSON",
            "placed_at is missing",
            "breaks",
            "IllegalStateException",
            "has room for",
            "no usable event time");
    IntStream.range(0, 7)
        .forEach(i -> assertThat(letters.get(i).reason()).contains(reasons.get(i)));
    assertThat(letters.get(0).value()).isNull();
    assertThat(letters.get(3).value()).isEqualTo(order(4, 1, NOON));
    assertThat(operations().waitingLetters().toString())
        .contains(in + " 0:4")
        .doesNotContain("secret-cell");
  }

  @Test
  void s18LettersDoNotGrowWithReplaysAndComeBackOnceAfterAFix() {
    topics(1);
    send(
        producer,
        new ProducerRecord<>(
            in,
            0,
            "k".getBytes(UTF_8),
            order(1, 1, NOON),
            List.of(new RecordHeader("trace", "t1".getBytes(UTF_8)))));
    send(producer, new ProducerRecord<>(in, 0, "1".getBytes(UTF_8), null));
    AtomicBoolean fixed = new AtomicBoolean();
    List<String> seen = new CopyOnWriteArrayList<>();
    Launch job =
        start(
            definition("idle: 10ms"),
            stream ->
                stream.eachRecord(
                    "raw",
                    Order.class,
                    (record, to) -> {
                      if (!fixed.get()) {
                        throw new IllegalStateException("x".repeat(100_000));
                      }
                      seen.add(
                          record.key().orElseThrow()
                              + record.headerNames()
                              + record.topic()
                              + record.offset()
                              + "/"
                              + record.replays());
                      record
                          .value()
                          .ifPresentOrElse(
                              order -> to.write("orders", order),
                              () -> to.delete("orders", record.key().orElseThrow()));
                    }));
    awaitRead(2);
    assertThat(letters()).hasSize(2);
    assertThat(operations().replay("try again")).isEqualTo(2);
    awaitRead(4);
    List<DeadLetterRecord> letters = letters();
    assertThat(letters.get(2).bytes()).isEqualTo(letters.get(0).bytes()).isLessThan(2_000);

    fixed.set(true);
    assertThat(operations().replay("fixed")).isEqualTo(2);
    assertThat(operations().replay("again")).isZero();
    awaitRead(6);
    stop(job);

    assertThat(seen).containsExactly("k[trace]" + in + "0/2", "1[]" + in + "1/2");
    assertThat(settled(out))
        .extracting(ConsumerRecord::value)
        .containsExactly(order(1, 1, NOON), null);
    assertThat(status().watermark()).as("retried letters do not move it").isEmpty();
  }

  @Test
  @Tag("long")
  void s18MaximalRecordsBecomeLettersAndComeBackWhole() {
    topics(1);
    byte[] incompressible = new byte[1_048_000];
    new Random(1).nextBytes(incompressible);
    byte[] beyondTheLetterTopic = new byte[9 << 20];
    send(0, incompressible);
    send(0, beyondTheLetterTopic);
    AtomicBoolean fixed = new AtomicBoolean();
    List<byte[]> seen = new CopyOnWriteArrayList<>();
    Launch job =
        start(
            load(yaml("").replace("main, event_time: placed_at}", "main}")),
            stream ->
                stream.each(
                    "raw",
                    byte[].class,
                    (bytes, to) -> {
                      assertThat(fixed).isTrue();
                      seen.add(bytes);
                    }));
    awaitRead(2);
    assertThat(letters()).extracting(DeadLetterRecord::omitted).containsExactly(false, true);

    fixed.set(true);
    operations().replay("fixed");
    awaitRead(4);
    stop(job);
    assertThat(seen).containsExactly(incompressible, beyondTheLetterTopic);
  }

  @Test
  void aReplayThatIsOvertakenOrKilledCopiesNothingTwice() {
    topics(1);
    send(0, null);
    send(0, null);
    Launch job = start();
    awaitRead(2);
    stop(job);
    DeadLetterRecord letter = letters().get(0);
    try (MarkerTransactions<StreamPosition> killed = MarkerTransactions.ofReplays(cluster, own)) {
      killed.fence(List.of());
      send(killed.begin(), letter.toRecord(own.retry()));
    }

    try (LetterSource source = new LetterTopic(cluster, own, 0)) {
      assertThatThrownBy(
              () ->
                  new LetterReplay(cluster, own, source)
                      .replay(count -> assertThat(operations().replay("at once")).isEqualTo(count)))
          .isInstanceOf(KafkaException.class);
    }

    assertThat(settled(own.retry())).hasSize(2);
    await(() -> operations().waitingLetters().isEmpty());
  }

  @Test
  @Tag("long")
  void aRecordThatAlwaysTimesOutBecomesALetterAfterAWindow() {
    topics(1);
    send(1, 2);
    Launch job =
        start(
            definition(),
            stream ->
                stream.each(
                    "raw",
                    Order.class,
                    (order, to) -> {
                      if (order.orderId() == 1) {
                        throw new JobFailure(FailureClass.TRANSIENT, "The call timed out.");
                      }
                      to.write("orders", order);
                    }));
    awaitRead(2);
    stop(job);

    assertThat(written()).containsExactly(2);
    assertThat(letters())
        .singleElement()
        .extracting(DeadLetterRecord::reason)
        .asString()
        .contains("kept throwing");
  }
}
