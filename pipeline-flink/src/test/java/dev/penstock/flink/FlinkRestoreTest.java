package dev.penstock.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.flink.internal.plan.CheckpointFiles;
import dev.penstock.kafka.internal.client.FlinkTransactions;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.Publication;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.operators.Order;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class FlinkRestoreTest extends FlinkTestBase {
  /**
   * Gives each order the number of orders so far that have its last digit, so lost or doubled state
   * shows.
   */
  private static final class Numbering extends KeyedProcessFunction<Long, Order, Order> {
    private static final long serialVersionUID = 1;

    @Override
    public void processElement(Order order, Context context, Collector<Order> out)
        throws IOException {
      ValueState<Long> count =
          getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
      count.update(count.value() == null ? 1 : count.value() + 1);
      out.collect(new Order(order.id(), count.value(), order.at()));
    }
  }

  private static DataStream<Order> numbered(DataStream<Order> orders) {
    return orders
        .keyBy(order -> order.id() % 10, Types.LONG)
        .process(new Numbering())
        .uid("numbering");
  }

  private static final JobBody NUMBERING =
      (env, stream) -> stream.write("orders", numbered(stream.read("raw", Order.class)));

  @Test
  void stateSurvivesAFailedTaskAnUpgradeAndARescale() {
    topics(2);
    send(1, 2);
    Tripwire wire = new Tripwire(Tripwire.Moment.FAIL_ON_ROW, 11);
    Launch first =
        start(
            (env, stream) ->
                stream.write("orders", wire.on(numbered(stream.read("raw", Order.class)))));
    awaitRead(2);
    send(11);
    wire.awaitTripped();
    awaitRead(3);
    stop(first);
    String before = status().runId();

    define(yaml() + "version: '2'\n");
    send(21, 12);
    Launch wider = start(NUMBERING, "parallelism.default=3");
    awaitRead(5);
    cancel(wider);
    send(31);
    Launch narrower = start(NUMBERING, "parallelism.default=1");
    awaitRead(6);
    stop(narrower);

    assertThat(status().runId()).isNotEqualTo(before);
    assertThat(values(out))
        .containsExactlyInAnyOrder(
            order(1, 1, NOON),
            order(2, 1, NOON),
            order(11, 2, NOON),
            order(21, 3, NOON),
            order(12, 2, NOON),
            order(31, 4, NOON));
  }

  @Test
  void s8AnOlderSavepointIsRefusedUntilAResetIsApproved() {
    topics(1);
    send(1);
    Launch first = start(NUMBERING);
    awaitRead(1);
    var unused = store.streams().savepoint(name);
    awaitStatus(status -> status.savepoint().isPresent());
    String older = status().savepoint().orElseThrow();
    send(11);
    awaitRead(2);
    stop(first);

    assertEnd(
        start(NUMBERING, "execution.state-recovery.path=" + older),
        ExitCode.FAILED,
        "rows would be written again or lost",
        "--to SAVEPOINT");
    assertThat(written()).containsExactly(1, 11);

    reset(ResetTarget.parse(older));
    Launch again = start(NUMBERING);
    awaitRead(3);
    stop(again);
    assertThat(values(out))
        .containsExactly(order(1, 1, NOON), order(11, 2, NOON), order(11, 2, NOON));
    assertThat(store.streams().history(name, Optional.empty(), 100))
        .anyMatch(it -> it.steps().kind() == StepRange.StepKind.RESET);
  }

  @Test
  void s8TheHeadsOwnCheckpointIsRefusedWhileALaterOneMayHaveCommitted() throws IOException {
    topics(1);
    send(1);
    Tripwire wire = new Tripwire(Tripwire.Moment.AFTER_COMMIT, 2);
    Launch first = start(wire.copying(), "execution.checkpointing.num-retained=1000");
    awaitRead(1);
    send(2);
    wire.awaitTripped();
    cancel(first);
    StreamState state = store.streams().peek(name).state();
    FlinkCheckpoint head =
        FlinkCheckpoint.of(state.head().orElseThrow().submission()).orElseThrow();
    assertThat(state.totals().read()).isEqualTo(1);
    assertThat(written()).containsExactly(1, 2);

    assertEnd(
        start(COPY, "execution.state-recovery.path=" + head.folder() + "/chk-" + head.number()),
        ExitCode.FAILED,
        "may have committed");

    Launch last = start();
    awaitRead(2);
    stop(last);
    assertThat(written()).containsExactly(1, 2);
  }

  @Test
  void s9AStartWithoutStateIsRefusedUntilAResetDropsIt() throws IOException {
    topics(1);
    send(1);
    Launch first = start(NUMBERING);
    awaitRead(1);
    stop(first);
    Files.move(folder.resolve("checkpoints"), folder.resolve("lost"));

    assertEnd(start(NUMBERING), ExitCode.FAILED, "Flink has restored no state", "--drop-state");
    ResetTarget latest = ResetTarget.of(ResetTarget.ResetKind.LATEST);
    assertThatThrownBy(() -> reset(latest)).hasMessageContaining("Add --drop-state");

    send(11);
    reset(latest.withDropState(true));
    Launch last = start(NUMBERING);
    awaitStatus(status -> status.position().offset(in, 0).equals(Optional.of(2L)));
    send(21);
    awaitRead(2);
    stop(last);
    assertThat(values(out)).containsExactly(order(1, 1, NOON), order(21, 1, NOON));
  }

  @Test
  void s10AnOutageThatOutlastsItsTransactionsStopsTheStreamAndInvalidatesItsOutput()
      throws IOException {
    variables.put(
        "PIPELINE_CONNECTION_MAIN_CONFIG",
        Files.writeString(folder.resolve("kafka.properties"), "transaction.timeout.ms=8000\n")
            .toString());
    topics(1);
    send(1);
    Tripwire wire = new Tripwire(Tripwire.Moment.BEFORE_COMMIT, 2);
    Launch first = start(wire.copying());
    awaitRead(1);
    send(2);
    wire.awaitTripped();
    await(
        () ->
            store.streams().peek(name).state().decided().stream()
                .anyMatch(FlinkRestoreTest::isComplete));
    cancel(first);
    assertThat(written()).containsExactly(1);

    assertEnd(start(), ExitCode.FAILED);

    assertThat(store.runs().find(status().runId()).orElseThrow().failure().orElseThrow().message())
        .contains("Kafka did not commit rows of step", in + " 0:2");
    assertThat(store.assets().find("orders").orElseThrow().status().state())
        .isEqualTo(AssetState.INVALID);
  }

  @Test
  void s6TheNextCheckpointCommitsAndConfirmsTheStepOfAnAbortedOne() {
    topics(1);
    Tripwire wire = new Tripwire(Tripwire.Moment.IN_SNAPSHOT, 1);
    Launch job =
        start(
            wire.copying(),
            "execution.checkpointing.timeout=4s",
            "execution.checkpointing.tolerable-failed-checkpoints=100");
    awaitStatus(status -> status.head().orElse(0L) >= 2);
    send(1);
    wire.awaitTripped();
    awaitStatus(status -> status.decidedSteps() > 0);
    DecidedStep aborted = store.streams().peek(name).state().decided().get(0);
    FlinkCheckpoint taken = FlinkCheckpoint.of(aborted.submission()).orElseThrow();
    // Flink deletes the folder of a checkpoint that it has given up, and makes the next one's.
    await(() -> Files.exists(Path.of(URI.create(taken.folder() + "/chk-" + (taken.number() + 1)))));
    assertThat(status().totals().read()).isZero();
    wire.release();
    awaitRead(1);
    stop(job);

    assertThat(written()).containsExactly(1);
    assertThat(store.streams().history(name, Optional.empty(), 100))
        .allMatch(it -> it.version().publication() == Publication.PUBLISHED);
    assertThat(store.runs().find(status().runId()).orElseThrow().context().attempt()).isEqualTo(1);
  }

  /** Sends each order again at the end of the input, with this amount. */
  private static final class AtTheEnd extends KeyedProcessFunction<Long, Order, Order> {
    private static final long serialVersionUID = 1;
    private final long amount;

    AtTheEnd(long amount) {
      this.amount = amount;
    }

    @Override
    public void processElement(Order order, Context context, Collector<Order> out) {
      context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<Order> out) {
      out.collect(new Order(context.getCurrentKey(), amount, NOON));
    }

    JobBody topology() {
      return (env, stream) ->
          stream.write(
              "orders",
              stream
                  .read("raw", Order.class)
                  .keyBy(Order::id, Types.LONG)
                  .process(this)
                  .uid("end"));
    }
  }

  @Test
  void s7TheLastRowsOfAJobThatEndsPassTheGateToo() {
    topics(1);
    send(1, 2);
    Launch bad = start(new AtTheEnd(7).topology());
    awaitRead(2);
    drain(bad);
    assertEnd(bad, ExitCode.BLOCKED, "few_sevens");
    assertThat(written()).isEmpty();

    define(yaml() + "version: mended\n");
    Launch good = start(new AtTheEnd(1).topology());
    long head = status().head().orElseThrow();
    awaitStatus(status -> status.head().orElseThrow() > head);
    drain(good);
    assertEnd(good, ExitCode.OK);
    assertThat(written()).containsExactly(1, 2);
    assertThat(status().watermark().orElse(Instant.MIN)).isBefore(NOON);

    assertEnd(start(new AtTheEnd(1).topology()), ExitCode.FAILED, "it was drained");
  }

  @Test
  void s2ARivalLeavesTheOwnersOpenTransactionsAlone() {
    topics(1);
    send(1);
    Tripwire wire = new Tripwire(Tripwire.Moment.IN_SNAPSHOT, 2);
    Launch owner = start(wire.copying());
    awaitRead(1);
    send(2);
    wire.awaitTripped();

    assertEnd(start(), ExitCode.BUSY);

    wire.release();
    await(() -> status().totals().read() == 2);
    stop(owner);
    assertThat(written()).containsExactly(1, 2);
    assertThat(store.runs().find(status().runId()).orElseThrow().context().attempt()).isEqualTo(1);
  }

  @Test
  void s3NothingIsCommittedWhileTheStoreIsDown() throws Exception {
    topics(1);
    send(1);
    Launch job = start();
    awaitRead(1);
    try (Connection lock =
            DriverManager.getConnection(
                "jdbc:sqlite:" + folder.resolve("store.db") + "?busy_timeout=30000");
        Statement statement = lock.createStatement()) {
      statement.execute("BEGIN EXCLUSIVE");
      StreamPosition before = cluster.logEnds(List.of(out));
      send(2);
      await(() -> !cluster.logEnds(List.of(out)).equals(before));
      // Ten steps' time, in which a commit would show.
      Thread.sleep(2_000);
      assertThat(cluster.ends(List.of(out)).total()).isLessThanOrEqualTo(before.total());
    }
    awaitRead(2);
    stop(job);
    assertThat(written()).containsExactly(1, 2);
  }

  @Test
  void aJobWithNoLauncherStopsByItselfAndTheNextGoesOnFromItsCheckpoint() {
    topics(1);
    send(1);
    Launch detached =
        start(
            (env, stream) -> {
              NUMBERING.build(env, stream);
              env.clearJobListeners();
            });
    awaitRead(1);
    stop(detached);
    assertThat(status().health()).isEqualTo(StreamStatus.StreamHealth.STOPPED);
    assertThat(status().savepoint()).isEmpty();

    send(11);
    Launch next = start(NUMBERING);
    awaitRead(2);
    stop(next);
    assertThat(values(out)).containsExactly(order(1, 1, NOON), order(11, 2, NOON));
  }

  @Test
  void aReleaseFreesReadersOfWhatNoStepWillCommit() {
    topics(1);
    Launch job = start();
    awaitStatus(status -> status.head().isPresent());
    stop(job);
    try (Producer<byte[], byte[]> dead =
        producer(
            Map.of("transactional.id", new FlinkTransactions(name).prefix("abc", out) + "-0-9"))) {
      dead.initTransactions();
      dead.beginTransaction();
      var unused = dead.send(new ProducerRecord<>(out, "9".getBytes(UTF_8), new byte[1]));
      dead.flush();

      operations().release();

      assertThat(written()).isEmpty();
    }
  }

  private void drain(Launch launch) {
    var unused =
        launch
            .client()
            .stopWithSavepoint(
                true, folder.resolve("drained").toUri().toString(), SavepointFormatType.CANONICAL);
  }

  private static boolean isComplete(DecidedStep step) {
    try {
      return step.submission().read() > 0
          && CheckpointFiles.completed(FlinkCheckpoint.of(step.submission()).orElseThrow())
              .isPresent();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aResetWhileAStepIsBeingCommittedInvalidatesTheOutput() {
    topics(1);
    Tripwire wire = new Tripwire(Tripwire.Moment.BEFORE_COMMIT, 1);
    send(1);
    Launch first = start(wire.copying());
    wire.awaitTripped();
    await(
        () ->
            store.streams().peek(name).state().decided().stream()
                .anyMatch(FlinkRestoreTest::isComplete));
    cancel(first);
    reset(ResetTarget.of(ResetTarget.ResetKind.LATEST).withDropState(true));

    assertEnd(start(), ExitCode.FAILED, "was being committed");
    assertThat(store.assets().find("orders").orElseThrow().status().state())
        .isEqualTo(AssetState.INVALID);

    Launch next = start();
    await(() -> store.streams().peek(name).state().orders().approvedReset().isEmpty());
    send(2);
    awaitRead(2);
    stop(next);
    assertThat(written()).containsExactly(2);
  }

  @Test
  void aStoreThatWasRestoredFromABackupDoesNotGoBackToItsOldSavepoint() throws Exception {
    topics(1);
    send(1);
    Launch first = start(NUMBERING);
    awaitRead(1);
    stop(first);
    String file = "jdbc:sqlite:" + folder.resolve("store.db");
    try (Connection connection = DriverManager.getConnection(file);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("backup to " + folder.resolve("backup.db"));
      send(11);
      Launch second = start(NUMBERING);
      awaitRead(2);
      stop(second);
      statement.executeUpdate("restore from " + folder.resolve("backup.db"));
    }

    assertEnd(
        start(NUMBERING),
        ExitCode.FAILED,
        "Flink has made steps that the store lacks",
        "--to committed");

    reset(ResetTarget.of(ResetTarget.ResetKind.COMMITTED));
    send(21);
    Launch last = start(NUMBERING);
    awaitStatus(status -> status.position().offset(in, 0).equals(Optional.of(3L)));
    stop(last);
    assertThat(values(out))
        .containsExactly(order(1, 1, NOON), order(11, 2, NOON), order(21, 3, NOON));
  }

  @Test
  void aResetIsRefusedUnderTheJobIdOfTheLastJob() {
    String sameId = "$internal.pipeline.job-id=" + new JobID();
    topics(1);
    Launch first = start(COPY, sameId);
    awaitStatus(status -> status.head().isPresent());
    stop(first);
    reset(ResetTarget.of(ResetTarget.ResetKind.EARLIEST).withDropState(true));

    assertEnd(start(COPY, sameId), ExitCode.FAILED, "Submit it under another job id");
  }

  @Test
  void aSavepointThatNoCheckpointFollowedHoldsUpNoReaderAndIsNotRestored() {
    define(yaml().replace("step: 200ms", "step: 9m, max_lag: 1h"));
    topics(1);
    send(1);
    Launch first = start(COPY, "execution.checkpointing.min-pause=9m");
    awaitStatus(status -> status.head().isPresent());
    await(
        () ->
            first
                    .client()
                    .triggerSavepoint(
                        folder.resolve("kept").toUri().toString(), SavepointFormatType.CANONICAL)
                    .handle((path, failure) -> failure == null)
                    .join()
                && cluster.logEnds(List.of(out)).total() > 0);
    cancel(first);
    operations().release();
    assertThat(written()).isEmpty();
    String lone =
        FlinkCheckpoint.of(store.streams().peek(name).state().latest().orElseThrow())
            .orElseThrow()
            .path();

    define(yaml());
    assertEnd(
        start(COPY, "execution.state-recovery.path=" + lone),
        ExitCode.FAILED,
        "no checkpoint followed");
    Launch second = start();
    awaitRead(1);
    stop(second);
    assertThat(written()).containsExactly(1);
  }
}
