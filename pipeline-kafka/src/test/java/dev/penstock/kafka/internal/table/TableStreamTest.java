package dev.penstock.kafka.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.kafka.internal.loop.StepStage;
import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.kafka.stream.SharedTopics;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.support.KafkaServer;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The whole loop, from a real topic to a real table. */
class TableStreamTest extends TableStreamTestBase {
  record Case(int id, String note) {}

  /** Stands for the end of a process, since the loop does nothing more once it is thrown. */
  private static final class SuddenDeath extends Error {
    private static final long serialVersionUID = 1;
  }

  private final Map<String, Object> settings =
      Map.of("bootstrap.servers", KafkaServer.sharedAddress());
  private final Admin admin = Admin.create(settings);
  private Definition definition;
  private int sent;

  @BeforeEach
  void create() {
    variables.put("PIPELINE_CONNECTION_MAIN", "kafka://" + KafkaServer.sharedAddress());
    try (KafkaCluster cluster = new KafkaCluster(KafkaConnection.of(connections(), "main"))) {
      cluster.create(List.of(new NewTopic(name, 1, (short) 1)));
    }
    execute("CREATE TABLE cases (id int, note text CONSTRAINT brief CHECK (length(note) < 5))");
    definition = stream("{asset: cases, table: cases, connection: warehouse, mode: append}");
  }

  @AfterEach
  void delete() throws Exception {
    try (admin) {
      SharedTopics.delete(admin, name);
    }
  }

  @Test
  void refusedRowsBecomeLettersAndAreReplayedOnce() throws Exception {
    send("a", "too long", null, "b");
    AtomicInteger more = new AtomicInteger(3);
    runUntil(
        10,
        stage -> {
          if (stage == StepStage.CONFIRMED && read() == sent && more.getAndDecrement() > 0) {
            send("too long", "c");
          }
        });

    assertThat(ids()).containsExactly("0", "3", "5", "7", "9");
    assertThat(letters()).containsExactly("1", "2", "4", "6", "8");
    assertThat(streams().history(name, Optional.empty(), 100))
        .filteredOn(step -> step.version().publication() == Publication.VOID)
        .hasSize(1);
    assertThat(
            admin
                .listConsumerGroupOffsets(name)
                .partitionsToOffsetAndMetadata()
                .get()
                .get(new TopicPartition(name, 0)))
        .extracting(OffsetAndMetadata::offset)
        .isEqualTo(10L);

    execute("ALTER TABLE cases DROP CONSTRAINT brief");
    assertThat(operations().replay("the table takes them now")).isEqualTo(5);
    assertThat(operations().replay("again")).isZero();
    runUntil(15, stage -> {});

    assertThat(ids()).hasSize(9).doesNotHaveDuplicates();
    assertThat(query("SELECT record_offset FROM pipeline_letters_" + name + " WHERE replays = 1"))
        .containsExactly("2");
  }

  @Tag("long")
  @Test
  void aKillAtEachStageLeavesEachRowAndLetterOnce() {
    for (StepStage fatal :
        List.of(
            StepStage.READ,
            StepStage.DECIDED,
            StepStage.SENT,
            StepStage.COMMITTED,
            StepStage.CONFIRMED)) {
      send("a", null);
      killAt(fatal);
    }
    send("last");
    runUntil(11, stage -> {});

    assertThat(ids()).containsExactly("0", "2", "4", "6", "8", "10");
    assertThat(letters()).containsExactly("1", "3", "5", "7", "9");
  }

  @Tag("long")
  @Test
  void releaseSettlesTheStepOfAJobThatIsGone() {
    send("a");
    killAt(StepStage.COMMITTED);
    operations().release();
    assertThat(read()).isEqualTo(1);

    send("b");
    killAt(StepStage.DECIDED);
    operations().release();

    assertThat(streams().abandoned(name).state().decided()).isEmpty();
    assertThat(read()).isEqualTo(1);
    assertThat(ids()).containsExactly("0");
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"DECIDED", "SENT", "COMMITTED"})
  void aFrozenJobThatWakesAfterARivalTookOverAddsNothing(StepStage frozenAt) {
    send("a", null);
    AtomicBoolean first = new AtomicBoolean(true);
    AtomicBoolean hasRows = new AtomicBoolean();
    launch(
        definition,
        job(
            hasRows,
            stage -> {
              if (stage == frozenAt && hasRows.get() && first.getAndSet(false)) {
                send("b");
                CompletableFuture.runAsync(this::takeOver).join();
              }
            }));

    assertThat(first).isFalse();
    assertThat(ids()).containsExactly("0", "2");
    assertThat(letters()).containsExactly("1");
    assertThat(read()).isEqualTo(3);
  }

  /** Runs a rival whose store's clock is past the end of the lease. */
  private void takeOver() {
    try (ControlPlane later =
        JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db"))
            .clock(Clock.offset(Clock.systemUTC(), Duration.ofHours(1)))
            .open()) {
      assertThat(
              launch(later, definition, job(new AtomicBoolean(), stoppingAt(later, sent)))
                  .failure())
          .isEmpty();
    }
  }

  private void killAt(StepStage fatal) {
    AtomicBoolean hasRows = new AtomicBoolean();
    Job doomed =
        job(
            hasRows,
            stage -> {
              if (stage == fatal && hasRows.get()) {
                throw new SuddenDeath();
              }
            });
    RunRecord run =
        launch(
            definition,
            attempt -> {
              try {
                doomed.run(attempt);
              } catch (SuddenDeath e) {
                throw new JobFailure(FailureClass.TRANSIENT, "Killed.");
              }
            });
    assertThat(run.failure().orElseThrow().message()).contains("Killed.");
  }

  private void runUntil(long records, Consumer<StepStage> stages) {
    assertThat(
            launch(definition, job(new AtomicBoolean(), stages.andThen(stoppingAt(store, records))))
                .failure())
        .isEmpty();
  }

  private Consumer<StepStage> stoppingAt(ControlPlane on, long records) {
    AtomicBoolean stopped = new AtomicBoolean();
    return stage -> {
      if (stage == StepStage.CONFIRMED && read() >= records && !stopped.getAndSet(true)) {
        RuntimeStore.of(on).streams().stop(name, "all is read");
      }
    };
  }

  private static Job job(AtomicBoolean hasRows, Consumer<StepStage> stages) {
    return new PlainStreamJob(
        stream ->
            stream.each(
                "raw",
                Case.class,
                (row, out) -> {
                  hasRows.set(true);
                  out.write("cases", row);
                }),
        stages);
  }

  /** Sends cases whose ids are their offsets. For a null, it sends text that is no JSON. */
  private void send(@Nullable String... notes) {
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (String note : notes) {
        int id = sent++;
        Future<?> unused =
            producer.send(
                new ProducerRecord<>(
                    name, note == null ? "{" : JsonCodec.write(new Case(id, note))));
      }
    }
  }

  private long read() {
    return streams().status(name).totals().read();
  }

  private List<String> ids() {
    return query("SELECT id FROM cases ORDER BY id");
  }

  private List<String> letters() {
    return query("SELECT record_offset FROM pipeline_letters_" + name + " ORDER BY record_offset");
  }

  private StreamStore streams() {
    return RuntimeStore.of(store).streams();
  }

  private StreamOperations operations() {
    return new StreamOperations(RuntimeStore.of(store), connections(), name);
  }

  private NamedConnections connections() {
    return new NamedConnections(Map.of(), variables);
  }
}
