package dev.penstock.kafka.internal.table;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.support.PostgresServer;
import dev.penstock.support.SessionReusingDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A store, and a schema of its own on the connection {@code warehouse}. */
@Timeout(120)
abstract class TableStreamTestBase {
  final String name = "t" + UUID.randomUUID().toString().replace("-", "");
  final String url = PostgresServer.url("postgres") + "&currentSchema=" + name;
  final Jdbi database =
      Jdbi.create(() -> SessionReusingDriver.open(SessionReusingDriver.reusing(url)));
  final Map<String, String> variables =
      new HashMap<>(
          Map.of(
              "PIPELINE_CONNECTION_WAREHOUSE",
              SessionReusingDriver.reusing(url),
              "PIPELINE_CONNECTION_MAIN",
              "kafka://127.0.0.1:1"));

  @TempDir Path folder;
  ControlPlane store;

  @BeforeEach
  void open() {
    execute("CREATE SCHEMA " + name);
    store = JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db")).open();
  }

  @AfterEach
  void close() {
    store.close();
    execute("DROP SCHEMA " + name + " CASCADE");
  }

  /** A stream from the topic of the test's name to some outputs. */
  Definition stream(String outputs) {
    try {
      return Definition.load(
          Files.writeString(
              folder.resolve("pipeline.yaml"),
              """
          pipeline: %1$s
          owner: enforcement
          runtime: kafka
          stream: {step: 20ms}
          runtime_config: {max_attempts: 20}
          inputs: [{asset: raw, topic: %1$s, connection: main}]
          outputs: [%2$s]
          """
                  .formatted(name, outputs)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  RunRecord launch(Definition definition, Job job) {
    return launch(store, definition, job);
  }

  RunRecord launch(ControlPlane on, Definition definition, Job job) {
    return PipelineRuntime.builder(on)
        .home(folder)
        .variables(variables)
        .build()
        .execute(RunRequest.builder(definition).build(), job)
        .run();
  }

  void execute(String sql) {
    database.useHandle(
        handle -> {
          try (Statement statement = handle.getConnection().createStatement()) {
            statement.execute(sql);
          } catch (SQLException e) {
            throw new IllegalStateException(e);
          }
        });
  }

  List<String> query(String sql) {
    return database.withHandle(handle -> handle.createQuery(sql).mapTo(String.class).list());
  }
}
