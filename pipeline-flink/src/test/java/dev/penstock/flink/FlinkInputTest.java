package dev.penstock.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.Topics;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.store.AssetState;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.operators.Order;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class FlinkInputTest extends FlinkTestBase {
  @Test
  void s16S21AnUnusedPartitionAndATransactionsMarkerHoldNothingBack() {
    topics(3);
    inOneStep(order(1, 1, NOON));
    Launch job = start();

    awaitStatus(status -> status.watermark().equals(Optional.of(NOON.minusSeconds(10))));
    awaitStatus(
        status ->
            status.lag().filter(lag -> lag.ends().total() == 2 && lag.offsets() == 0).isPresent());
    stop(job);
  }

  /** Slow, and marks the orders that come behind the watermark with the amount 0. */
  private static final class SlowReader extends ProcessFunction<Order, Order> {
    private static final long serialVersionUID = 1;

    @Override
    public void processElement(Order order, Context context, Collector<Order> out)
        throws InterruptedException {
      Thread.sleep(40);
      out.collect(
          new Order(
              order.id(),
              context.timestamp() <= context.timerService().currentWatermark() ? 0 : 1,
              order.at()));
    }
  }

  @Test
  void s17APartitionWithABacklogIsNeverIdle() {
    topics(2);
    for (int i = 0; i < 60; i++) {
      send(0, order(i, 1, NOON.plusSeconds(3_600 + i)));
      send(1, order(100 + i, 1, NOON.plusSeconds(i)));
    }
    Launch job =
        start(
            (env, stream) ->
                stream.write("orders", stream.read("raw", Order.class).process(new SlowReader())),
            "parallelism.default=1");
    awaitRead(120);
    stop(job);

    assertThat(values(out)).hasSize(120).noneMatch(row -> row.contains("\"amount\":0"));
  }

  @Test
  void aRecordThatAWindowWouldDropIsADeadLetterAlsoAfterARestart() {
    topics(1);
    JobBody counting =
        (env, stream) -> stream.write("orders", byMinute(stream.read("raw", Order.class)));
    send(1, 1);
    send(0, order(2, 1, NOON.plusSeconds(300)));
    Launch first = start(counting);
    awaitStatus(status -> status.watermark().equals(Optional.of(NOON.plusSeconds(290))));
    assertThat(values(out)).containsExactly(order(1, 2, NOON));
    stop(first);

    send(1);
    // This one is behind the watermark too, but within the window's allowed lateness.
    send(0, order(3, 1, NOON.plusSeconds(270)));
    Launch second = start(counting);
    awaitRead(5);
    stop(second);
    assertThat(values(out)).containsExactly(order(1, 2, NOON));
    assertThat(letters())
        .singleElement()
        .extracting(DeadLetterRecord::reason)
        .asString()
        .contains("behind the watermark");
  }

  @Test
  void s18ReplayedLettersOfInputsAndOutputsComeBackOnceAndDoNotGrow() throws IOException {
    topics(1);
    send(0, null);
    send(0, order(1, -1, NOON));
    Launch first = start();
    awaitRead(2);
    assertThat(operations().replay("again")).isEqualTo(2);
    awaitRead(4);
    stop(first);
    assertThat(letters())
        .extracting(DeadLetterRecord::replays)
        .containsExactlyInAnyOrder(0, 0, 1, 1);
    assertThat(
            records(own.deadLetters()).stream().map(it -> it.headers().toArray().length).distinct())
        .hasSize(1);

    Files.writeString(
        folder.resolve("orders.odcs.yaml"), CONTRACT.replace("minimum: 0", "minimum: -5"));
    assertThat(operations().replay("the contract is mended")).isEqualTo(2);
    Launch second = start();
    awaitRead(6);
    awaitStatus(status -> status.lag().filter(lag -> lag.offsets() == 0).isPresent());
    stop(second);
    assertThat(values(out)).containsExactly(order(1, -1, NOON));
    assertThat(letters()).hasSize(5);
  }

  @Test
  void s19ABatchRunWaitsForTheWatermarkAndALateRowMakesItStale() throws IOException {
    topics(1);
    send(1, 2);
    Launch job = start();
    awaitRead(2);
    List<Long> read = new ArrayList<>();
    assertThat(daily(read).exitCode()).isEqualTo(ExitCode.WAITING);

    Instant nextNoon = NOON.plus(Duration.ofDays(1));
    send(0, order(3, 1, nextNoon));
    awaitStatus(status -> status.watermark().filter(NOON::isBefore).isPresent());
    assertThat(daily(read).exitCode()).isEqualTo(ExitCode.OK);
    assertThat(read).containsExactlyInAnyOrder(1L, 2L);
    assertThat(store.assets().find("daily").orElseThrow().status().state())
        .isNotEqualTo(AssetState.STALE);

    send(4);
    awaitRead(4);
    assertThat(store.assets().find("daily").orElseThrow().status().state())
        .isEqualTo(AssetState.STALE);
    stop(job);
  }

  @Test
  void s20OffsetsThatExpireUnreadAreNamed() throws Exception {
    topics(1);
    send(1);
    Launch first = start();
    awaitRead(1);
    stop(first);
    send(2, 3, 4);
    expireBefore(3);

    assertEnd(
        start(),
        ExitCode.FAILED,
        "offsets 1 to 2 of " + in + ", partition 0, expired before they were read");
    assertThat(written()).containsExactly(1);
  }

  @Test
  void aQuietTopicThatRetentionHasEmptiedIsNoLoss() throws Exception {
    topics(1);
    inOneStep(order(1, 1, NOON));
    Launch first = start();
    awaitStatus(status -> status.position().offset(in, 0).equals(Optional.of(2L)));
    stop(first);
    expireBefore(2);
    send(2);

    Launch second = start();
    awaitRead(2);
    stop(second);
    assertThat(written()).containsExactly(1, 2);
  }

  @Test
  void s22AJobThatHangsIsStalled() {
    define(yaml().replace("window: 10m", "window: 1s"));
    topics(1);
    send(1);
    Tripwire wire = new Tripwire(Tripwire.Moment.IN_SNAPSHOT, 1);
    Launch job = start(wire.copying());

    awaitStatus(status -> status.health() == StreamStatus.StreamHealth.STALLED);

    wire.release();
    awaitRead(1);
    stop(job);
  }

  private void expireBefore(long offset) throws Exception {
    admin
        .deleteRecords(Map.of(new TopicPartition(in, 0), RecordsToDelete.beforeOffset(offset)))
        .all()
        .get();
  }

  private RunResult daily(List<Long> read) throws IOException {
    Definition definition =
        Definition.load(
            Files.writeString(
                folder.resolve("daily.yaml"),
                "pipeline: daily\nowner: sales\ninputs: [{asset: orders}]\noutputs: [{asset: daily, partition_key: day}]\n"));
    return PipelineRuntime.builder(store)
        .home(folder)
        .variables(variables)
        .build()
        .execute(
            RunRequest.builder(definition).date(LocalDate.of(2024, 3, 1)).build(),
            run -> {
              try (Stream<Order> orders = Topics.read(run, "orders", Order.class)) {
                orders.forEach(order -> read.add(order.id()));
              }
              Files.writeString(
                  run.output("daily").directory().resolve("n.csv"), "n\n" + read.size() + "\n");
            });
  }

  @Test
  void anAddedInputOpensNoClosedWindowAndARemovedOneNamesItsSetting() {
    topics(1);
    send(1);
    send(0, order(2, 1, NOON.plusSeconds(300)));
    Launch first =
        start((env, stream) -> stream.write("orders", byMinute(stream.read("raw", Order.class))));
    awaitStatus(status -> status.watermark().equals(Optional.of(NOON.plusSeconds(290))));
    stop(first);

    cluster.create(List.of(new NewTopic(name + ".more", 1, (short) 1)));
    var unused =
        producer.send(
            new ProducerRecord<>(
                name + ".more", order(1, 5, NOON).getBytes(StandardCharsets.UTF_8)));
    define(
        yaml()
            .replace(
                "inputs: [",
                "inputs: [{asset: more, topic: "
                    + name
                    + ".more, connection: main, event_time: at}, "));
    Launch second =
        start(
            (env, stream) ->
                stream.write(
                    "orders",
                    byMinute(
                        stream.read("raw", Order.class).union(stream.read("more", Order.class)))));
    awaitRead(3);
    stop(second);
    assertThat(values(out)).containsExactly(order(1, 1, NOON));
    assertThat(letters()).extracting(DeadLetterRecord::asset).containsExactly("more");

    define(yaml());
    assertEnd(start(), ExitCode.INVALID, name + ".more", "ignore-unclaimed-state");
  }

  private static DataStream<Order> byMinute(DataStream<Order> orders) {
    return orders
        .keyBy(Order::id, Types.LONG)
        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
        .allowedLateness(Duration.ofSeconds(30))
        .reduce((a, b) -> new Order(a.id(), a.amount() + b.amount(), a.at()))
        .uid("window");
  }
}
