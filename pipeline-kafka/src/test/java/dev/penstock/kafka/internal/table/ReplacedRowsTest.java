package dev.penstock.kafka.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.kafka.internal.loop.StepStage;
import dev.penstock.kafka.stream.SharedTopics;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.support.KafkaServer;
import java.nio.file.Files;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a merge that replaces or deletes a row does to the batch results that had that row. */
class ReplacedRowsTest extends TableStreamTestBase {
  private static final LocalDate FIRST = LocalDate.parse("2020-07-01");

  /** A change of a case. One with no day deletes it. */
  record Change(String id, @Nullable Integer day, int version) {}

  private final Map<String, Object> settings =
      Map.of("bootstrap.servers", KafkaServer.sharedAddress());
  private int sent;

  @BeforeEach
  void create() {
    variables.put("PIPELINE_CONNECTION_MAIN", "kafka://" + KafkaServer.sharedAddress());
    try (KafkaCluster cluster =
        new KafkaCluster(KafkaConnection.of(new NamedConnections(Map.of(), variables), "main"))) {
      cluster.create(List.of(new NewTopic(name, 1, (short) 1)));
    }
  }

  @AfterEach
  void delete() throws Exception {
    try (Admin admin = Admin.create(settings)) {
      SharedTopics.delete(admin, name);
    }
  }

  @Test
  void theDaysThatLoseARowTurnStaleAndNoOthers() throws Exception {
    assertStaleDays("timestamptz", day -> day.atTime(12, 0).toInstant(ZoneOffset.UTC));
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"timestamp", "date", "bigint", "text"})
  void anyTypeOfEventTimeIsReadBack(String type) throws Exception {
    assertStaleDays(
        type,
        day ->
            switch (type) {
              case "timestamp" -> day.atTime(23, 59);
              case "date" -> day;
              case "bigint" -> day.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
              default -> day + "T23:30:00Z";
            });
  }

  private void assertStaleDays(String type, Function<LocalDate, Object> time) throws Exception {
    execute("CREATE TABLE cases (id int PRIMARY KEY, opened_at " + type + ", version int)");
    StreamJob logic =
        stream ->
            stream.each(
                "raw",
                Change.class,
                (change, out) -> {
                  if (change.day() == null) {
                    out.delete("cases", change.id(), change.version());
                  } else {
                    out.write(
                        "cases",
                        Map.of(
                            "id",
                            change.id(),
                            "opened_at",
                            time.apply(FIRST.plusDays(change.day())),
                            "version",
                            change.version()));
                  }
                });
    commit(
        logic,
        new Change("0", 0, 5),
        new Change("1", 1, 5),
        new Change("2", 2, 5),
        new Change("3", 3, 5));
    Definition daily =
        Definition.load(
            Files.writeString(
                folder.resolve("daily.yaml"),
                """
        pipeline: daily
        owner: enforcement
        inputs: [{asset: cases}]
        outputs: [{asset: counts, partition_key: day}]
        """));
    PipelineRuntime runtime =
        PipelineRuntime.builder(store).home(folder).variables(variables).build();
    for (int day = 0; day < 4; day++) {
      RunResult result =
          runtime.execute(
              RunRequest.builder(daily).date(FIRST.plusDays(day)).build(),
              run ->
                  Files.writeString(
                      run.output("counts").directory().resolve("count.csv"), "cases\n1\n"));
      assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
    }

    commit(
        logic,
        new Change("0", null, 6),
        new Change("no number", 9, 1),
        new Change("1", 9, 6),
        new Change("2", null, 4),
        new Change("4", 9, 1));

    assertThat(query("SELECT id FROM cases ORDER BY id")).containsExactly("1", "2", "3", "4");
    assertThat(
            IntStream.range(0, 4)
                .mapToObj(
                    day ->
                        store
                            .assets()
                            .status("counts", Partition.parse("day=" + FIRST.plusDays(day)))
                            .state()))
        .as("deleted, moved, deleted by an older version, and left alone")
        .containsExactly(AssetState.STALE, AssetState.STALE, AssetState.FRESH, AssetState.FRESH);
  }

  /**
   * Runs the stream until it has committed the changes. Their Kafka timestamps move the watermark.
   */
  private void commit(StreamJob logic, Change... changes) {
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (Change change : changes) {
        Future<?> unused = producer.send(new ProducerRecord<>(name, JsonCodec.write(change)));
        sent++;
      }
    }
    StreamStore streams = RuntimeStore.of(store).streams();
    RunRecord run =
        launch(
            stream(
                "{asset: cases, table: cases, connection: warehouse, mode: merge, keys: [id], version_column: version, event_time: opened_at}"),
            new PlainStreamJob(
                logic,
                stage -> {
                  if (stage == StepStage.CONFIRMED
                      && streams.status(name).totals().read() == sent) {
                    streams.stop(name, "all is read");
                  }
                }));
    assertThat(run.failure()).isEmpty();
  }
}
