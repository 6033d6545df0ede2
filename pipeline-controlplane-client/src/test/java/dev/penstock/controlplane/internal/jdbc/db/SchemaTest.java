package dev.penstock.controlplane.internal.jdbc.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunRecord;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaTest {
  @TempDir Path folder;

  @Test
  void sqliteUpgradesItselfAndOlderClientsGoOnWorking() {
    String runId = runOnce();

    try (StoreDatabase database = database()) {
      next("adds-a-column.sql").open(database, Optional.empty());
      assertThat(next("adds-a-column.sql").migrate(database, Optional.empty()))
          .contains("is up to date, with format " + (StoreSchema.CURRENT.scripts().size() + 1));
    }

    assertThat(runOnce()).isEqualTo(runId);
  }

  @Test
  void lineageNamesOfFormat1GetTodaysSpelling() throws SQLException {
    try (StoreDatabase database = database()) {
      new StoreSchema(StoreSchema.CURRENT.scripts().subList(0, 1)).open(database, Optional.empty());
    }
    try (Connection unchecked = DriverManager.getConnection(url());
        Statement statement = unchecked.createStatement()) {
      statement.execute("INSERT INTO pipeline_name VALUES ('a', 'dbfs:///mnt/a')");
      statement.execute("INSERT INTO pipeline_input VALUES ('b', 'd', 'p', 'abfs://c@a/x')");
    }
    change("INSERT INTO pipeline_foreign_job VALUES ('j', 'dbt/j', 'tester', '{}', 0, 0)");
    for (String name : List.of("abfs://c@a/x", "wasb://c@a/y", "wasbs://c@a/y", "hdfs:///z")) {
      change(
          "INSERT INTO pipeline_foreign_edge VALUES ('j', TRUE, '%1$s', '%1$s', 0)"
              .formatted(name));
    }

    try (StoreDatabase database = database()) {
      StoreSchema.CURRENT.open(database, Optional.empty());
      List<String> edges =
          database.read(
              tx ->
                  tx.query("SELECT name || ' ' || dataset FROM pipeline_foreign_edge")
                      .mapTo(String.class)
                      .list());

      assertThat(edges)
          .containsExactlyInAnyOrder(
              "abfss://c@a/x abfss://c@a/x",
              "wasb://c@a/y wasbs://c@a/y",
              "wasbs://c@a/y wasbs://c@a/y",
              "hdfs/z hdfs/z");
      List<String> ours =
          database.read(
              tx ->
                  tx.query(
                          "SELECT name FROM pipeline_name UNION ALL SELECT name FROM pipeline_input")
                      .mapTo(String.class)
                      .list());
      assertThat(ours).containsExactlyInAnyOrder("dbfs/mnt/a", "abfss://c@a/x");
    }
  }

  @Test
  void aMigrationThatFailsLeavesNothingBehind() {
    runOnce();

    try (StoreDatabase database = database()) {
      assertThatThrownBy(() -> next("breaks-halfway.sql").open(database, Optional.empty()))
          .hasMessageContaining("nowhere");
      List<String> tables =
          database.read(
              tx -> tx.query("SELECT name FROM sqlite_master").mapTo(String.class).list());
      assertThat(tables).contains("pipeline_run").doesNotContain("pipeline_half");
    }
  }

  @Test
  void aStoreThatNeedsANewerClientIsRefused() {
    runOnce();
    change("UPDATE pipeline_store SET format_version = 99, min_client_version = 98");

    assertThatThrownBy(this::runOnce)
        .hasMessageContaining("knows format 98")
        .hasMessageContaining("Upgrade");
  }

  @Test
  void fieldsAndValuesThatALaterVersionAddedArePassedOver() {
    String runId = runOnce();
    change(
        """
        UPDATE pipeline_run SET reason = 'WHIM',
          failure = '{"failureClass":"COSMIC","message":"m","retryable":false,"ray":1}'
        """);

    try (ControlPlane store = JdbcControlPlane.builder(url()).open()) {
      RunRecord run = store.runs().find(runId).orElseThrow();
      assertThat(run.context().reason()).isEqualTo(Reason.UNKNOWN);
      assertThat(run.failure().orElseThrow().failureClass()).isEqualTo(FailureClass.UNCLASSIFIED);
    }
  }

  @Test
  void aStoreServesTheFirstEnvironmentThatItIsGiven() {
    runOnce();
    JdbcControlPlane.builder(url()).environment("prod").open().close();

    assertThatThrownBy(() -> JdbcControlPlane.builder(url()).environment("dev").open())
        .hasMessageContaining("it serves the environment 'prod', not 'dev'");
  }

  private String runOnce() {
    try (ControlPlane store = JdbcControlPlane.builder(url()).open()) {
      RunRequest request =
          RunRequest.builder(Definition.builder("idle", "team").build()).key("once").build();
      return PipelineRuntime.builder(store).build().execute(request, run -> {}).run().runId();
    }
  }

  private void change(String sql) {
    try (StoreDatabase database = database()) {
      database.write(tx -> tx.update(sql).execute());
    }
  }

  private static StoreSchema next(String script) {
    return new StoreSchema(
        Stream.concat(StoreSchema.CURRENT.scripts().stream(), Stream.of(script)).toList());
  }

  private StoreDatabase database() {
    return DatabaseOpener.at(url(), Optional.empty(), Optional.empty(), "tester");
  }

  private String url() {
    return "jdbc:sqlite:" + folder.resolve("store.db");
  }
}
