package dev.penstock.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.kafka.StreamJob;
import dev.penstock.kafka.Streaming;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.support.PostgresServer;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A store, and a database of its own in which a stream copies the table {@code cases} to {@code
 * copy}.
 */
@Timeout(120)
abstract class ChangeTestBase {
  static final String CONTRACT =
      """
      apiVersion: v3.1.0
      kind: DataContract
      id: cases
      version: 1.0.0
      status: active
      schema:
        - name: cases
          properties:
            - {name: id, logicalType: integer, required: true}
            - name: fine
              logicalType: integer
              logicalTypeOptions: {minimum: 0}
              quality: [{id: not_too_much, type: custom, engine: penstock, implementation: {metric: max, mustBeLessThan: 1000}}]
            - {name: note, logicalType: string}
            - {name: version, logicalType: integer}
      """;
  static final String MERGE =
      "{asset: copy, table: copy, connection: db, mode: merge, keys: [id], version_column: version, contract: cases.odcs.yaml}";

  /** Each change becomes a row, so one that came twice shows. */
  static final String JOURNAL = "{asset: journal, table: journal, connection: db, mode: append}";

  record Case(long id, long fine, String note) {}

  record Copy(long id, long fine, String note, long version) {}

  record Entry(long id, String operation, long version) {}

  static final StreamJob COPY =
      stream ->
          stream.eachChange(
              "cases",
              Case.class,
              (change, out) -> {
                change
                    .row()
                    .ifPresentOrElse(
                        row ->
                            out.write(
                                "copy",
                                new Copy(row.id(), row.fine(), row.note(), change.version())),
                        () -> out.delete("copy", change.key().get("id"), change.version()));
                out.write(
                    "journal",
                    new Entry(
                        ((Number) change.key().get("id")).longValue(),
                        change.operation().name(),
                        change.version()));
              });

  /** Holds the server, so that a child JVM which only wants the job does not start one. */
  private static final class LogicalServer {
    private static final EmbeddedPostgres SERVER = start();

    private static EmbeddedPostgres start() {
      // A child JVM does not come here, and so logs as a job with no settings does.
      for (String logger : List.of("org.apache.kafka", "io.debezium", "io.zonky")) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log." + logger, "off");
      }
      try {
        return PostgresServer.builder()
            .setServerConfig("wal_level", "logical")
            .setServerConfig("max_wal_senders", "10")
            .start();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** A job on a thread of its own. */
  record Launch(Thread thread, CompletableFuture<RunResult> result) {
    RunResult ended() {
      return result.orTimeout(60, TimeUnit.SECONDS).join();
    }
  }

  final String name = "c" + UUID.randomUUID().toString().substring(0, 8);
  final Map<String, String> variables =
      new HashMap<>(Map.of("PIPELINE_CONNECTION_DB", url(name, "postgres")));
  private final List<Launch> launches = new ArrayList<>();

  @TempDir Path folder;
  RuntimeStore store;

  static String url(String database, String user) {
    return "jdbc:postgresql://127.0.0.1:%s/%s?user=%s"
        .formatted(LogicalServer.SERVER.getPort(), database, user);
  }

  @BeforeEach
  void open() throws IOException {
    execute(url("postgres", "postgres"), "CREATE DATABASE " + name);
    execute(
        """
        CREATE TABLE cases (id bigint PRIMARY KEY, fine bigint NOT NULL DEFAULT 1, note text DEFAULT 'none');
        ALTER TABLE cases REPLICA IDENTITY FULL;
        CREATE TABLE copy (id bigint PRIMARY KEY, fine bigint, note text, version bigint NOT NULL);
        CREATE TABLE journal (number serial, id bigint, operation text, version bigint)
        """);
    Files.writeString(folder.resolve("cases.odcs.yaml"), CONTRACT);
    store = RuntimeStore.of(sqlite().open());
  }

  @AfterEach
  void close() {
    launches.forEach(launch -> launch.thread().interrupt());
    DaemonThreads.join(launches.stream().map(Launch::thread).toList(), Duration.ofSeconds(10));
    store.close();
    dropSlot();
  }

  void dropSlot() {
    execute(
        "SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE database = current_database()");
    execute(
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()");
  }

  JdbcControlPlane.Builder sqlite() {
    return JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db"));
  }

  String yaml() {
    return """
        pipeline: %s
        owner: enforcement
        runtime: kafka
        stream: {step: 20ms, window: 1s, lateness: 0s, idle: 100ms}
        runtime_config: {max_attempts: 50}
        inputs: [{asset: cases, table: cases, connection: db, mode: read_changes}]
        outputs: [%s, %s]
        dead_letters: {max_rejected: 1000}
        """
        .formatted(name, MERGE, JOURNAL);
  }

  Definition load(String yaml) {
    try {
      return Definition.load(Files.writeString(folder.resolve("pipeline.yaml"), yaml));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Launch start() {
    return start(yaml(), Streaming.job(COPY));
  }

  Launch start(String yaml, Job job) {
    return start(store, yaml, job);
  }

  Launch start(ControlPlane on, String yaml, Job job) {
    RunRequest request = RunRequest.builder(load(yaml)).build();
    PipelineRuntime runtime = PipelineRuntime.builder(on).home(folder).variables(variables).build();
    CompletableFuture<RunResult> result = new CompletableFuture<>();
    launches.add(
        new Launch(
            DaemonThreads.start(
                "test-job",
                () -> result.completeAsync(() -> runtime.execute(request, job), Runnable::run)),
            result));
    return launches.get(launches.size() - 1);
  }

  void stop(Launch launch) {
    store.streams().stop(name, "the test is done");
    RunResult result = launch.ended();
    assertThat(result.exitCode()).as(result.summary()).isEqualTo(ExitCode.OK);
  }

  /** The message with which a launch has failed. */
  String failure(Launch launch) {
    RunResult result = launch.ended();
    assertThat(result.exitCode()).as(result.summary()).isIn(ExitCode.FAILED, ExitCode.INVALID);
    return result.summary();
  }

  void approve(String id) {
    try (ControlPlane other = sqlite().actor("approver").open()) {
      PipelineRuntime.builder(other)
          .home(folder)
          .variables(variables)
          .build()
          .approve(id, "agreed");
    }
  }

  void reset(ResetTarget.ResetKind kind) {
    approve(store.streams().reset(name, ResetTarget.of(kind), "for the test").id());
  }

  StreamStatus status() {
    return store.streams().status(name);
  }

  LogPosition position() {
    return LogPosition.in(status().position()).orElseThrow();
  }

  long slotLsn() {
    return Long.parseLong(
        query(
                "SELECT confirmed_flush_lsn - '0/0' FROM pg_replication_slots WHERE database = current_database()")
            .get(0));
  }

  /** Waits for the watermark to say that all which is committed by now has been written. */
  void awaitCaughtUp() {
    Instant now = Instant.now();
    awaitStatus(status -> status.watermark().filter(now::isBefore).isPresent());
  }

  void awaitStatus(Predicate<StreamStatus> condition) {
    await(
        () -> {
          Launch last = launches.isEmpty() ? null : launches.get(launches.size() - 1);
          boolean ended = last != null && last.result().isDone();
          boolean met = store.streams().list().stream().anyMatch(condition);
          assertThat(ended && !met)
              .as(() -> "The job has ended: " + last.ended().summary())
              .isFalse();
          return met;
        });
  }

  void assertCopied() {
    String rows = "SELECT concat_ws(' ', id, fine, md5(note)) FROM %s ORDER BY id";
    assertThat(query(rows.formatted("copy"))).isEqualTo(query(rows.formatted("cases")));
  }

  List<String> journal() {
    return query("SELECT operation || ' ' || id FROM journal ORDER BY version, id");
  }

  void execute(String sql) {
    execute(url(name, "postgres"), sql);
  }

  static void execute(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url)) {
      SourceDatabase.execute(connection, sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  List<String> query(String sql) {
    try (Connection connection = DriverManager.getConnection(url(name, "postgres"))) {
      return SourceDatabase.query(connection, sql, row -> row.getString(1));
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
    while (!condition.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left for the condition").isPositive();
      LockSupport.parkNanos(30_000_000);
    }
  }
}
