package dev.penstock.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.penstock.boundary.Boundary;
import dev.penstock.boundary.BoundaryFailure;
import dev.penstock.boundary.JdbcBoundary;
import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.fixture.TeamDatabase;
import dev.penstock.testkit.fixture.TeamStoreFixture;
import dev.penstock.testkit.fixture.TeamTableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** Connections through PgBouncer in transaction mode. */
@Timeout(180)
class PoolerTest {
  private static final String CONTRACT =
      "{apiVersion: v3.1.0, kind: DataContract, id: orders, version: 1.0.0, status: active, schema: [{name: orders, properties: [{name: id, primaryKey: true}]}]}";

  private final TeamDatabase team = TeamDatabase.get();
  @TempDir Path folder;

  @Test
  void aCallersPoolServesTheStoreTheSinkAndTheGate() {
    try (TeamStoreFixture place = new TeamStoreFixture();
        TeamTableFixture warehouse = TeamTableFixture.prepared(folder)) {
      String schema = place.variables().get("PIPELINE_STORE").replaceFirst(".*Schema=", "");
      // A pooler takes no schema at login, so a caller's pool has that of its role.
      team.execute("ALTER ROLE etl SET search_path = " + schema);
      team.execute(
          "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = 'etl'");
      Definition definition =
          Definition.builder("orders", "data-team")
              .output(
                  Output.of("gold.orders")
                      .table("warehouse", warehouse.schema() + ".gold_orders")
                      .contractText(CONTRACT))
              .build();
      List<String> rows =
          IntStream.range(0, 3_000).mapToObj(i -> "2026-07-03," + i + ",a").toList();

      try (ControlPlane store = JdbcControlPlane.builder(pool(team.url())).open()) {
        PipelineRuntime runtime = runtime(store).connection("warehouse", pool(team.url())).build();
        for (String key : List.of("a", "b")) {
          RunResult result =
              runtime.execute(
                  RunRequest.builder(definition).key(key).build(),
                  run -> warehouse.stage(run, "gold.orders", rows));
          assertThat(result.exitCode()).as("%s", result).isEqualTo(ExitCode.OK);
        }
      } finally {
        team.execute("ALTER ROLE etl RESET search_path");
      }

      assertThat(warehouse.read("gold.orders")).hasSize(3_000);
    }
  }

  @Test
  void onlyAConnectionThroughAPoolerLosesItsNamedStatementsAndOnlyWhileItIsLent()
      throws SQLException {
    for (String url : List.of(team.url(), team.urlOf("etl"))) {
      try (Connection kept = DriverManager.getConnection(url)) {
        PGConnection driver = kept.unwrap(PGConnection.class);
        NamedConnections named = new NamedConnections(Map.of("db", poolOf(kept)), Map.of());

        try (Connection unused = named.get("db").getConnection()) {
          assertThat(driver.getPrepareThreshold()).isEqualTo(url.equals(team.url()) ? 0 : 5);
        }

        assertThat(driver.getPrepareThreshold()).isEqualTo(5);
      }
    }
  }

  @Test
  void theSettingsOfAUrlHoldInEachTransaction() throws SQLException {
    String url =
        team.url()
            + "&currentSchema=Sales,%22Odd%20';%22&options=-c%20work_mem=7MB%20--default-transaction-read-only=on";
    DataSource database =
        new NamedConnections(Map.of(), Map.of("PIPELINE_CONNECTION_DB", url)).get("db");

    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (int i = 0; i < 3; i++) {
        ResultSet row =
            statement.executeQuery(
                "SELECT concat_ws('|', current_setting('search_path'), current_setting('work_mem'), current_setting('transaction_read_only'))");
        assertThat(row.next()).isTrue();
        assertThat(row.getString(1)).isEqualTo("sales, \"Odd ';\"|7MB|on");
        connection.commit();
      }
    }
  }

  @Test
  void whatALibraryAsksBeforeItsFirstStatementIsAnsweredInTheUrlsSchema() throws SQLException {
    String url = team.url() + "&currentSchema=information_schema";
    DataSource database =
        new NamedConnections(Map.of(), Map.of("PIPELINE_CONNECTION_DB", url)).get("db");

    try (Connection connection = database.getConnection();
        PreparedStatement query =
            connection.prepareStatement("SELECT schema_name FROM schemata WHERE schema_name = ?")) {
      connection.setAutoCommit(false);
      assertThat(connection.getSchema()).isEqualTo("information_schema");
      connection.commit();
      assertThat(query.getParameterMetaData().getParameterCount()).isEqualTo(1);
      connection.commit();
      assertThat(query.getMetaData().getColumnCount()).isEqualTo(1);
    }
  }

  @Test
  void aLoginThatThePoolerRefusesIsNamedAndIsNotToBeTriedAgain() {
    String wrong = team.url().replace(TeamDatabase.PASSWORD, "wrong");
    Map.of(
            wrong,
            "the login was refused",
            team.url().replace("user=etl", "user=nobody"),
            "the login was refused",
            team.url().replace("/team", "/nowhere"),
            "there is no such database")
        .forEach(
            (url, cause) ->
                assertThatThrownBy(() -> JdbcControlPlane.builder(url).open())
                    .hasMessageContaining(cause)
                    .isInstanceOfSatisfying(
                        PipelineException.class,
                        e -> assertThat(e.exitCode()).isEqualTo(ExitCode.INVALID)));

    try (ControlPlane store = new SqliteFixture(folder).connect()) {
      Definition definition =
          Definition.builder("orders", "data-team").output(TableFixture.existing("t")).build();
      RunResult result =
          runtime(store)
              .connection("warehouse", pool(wrong))
              .build()
              .execute(RunRequest.builder(definition).key("a").build(), run -> {});

      assertThat(result.exitCode()).isEqualTo(ExitCode.FAILED);
      assertThat(result.summary()).contains("AUTH", "the login was refused");
    }
  }

  @Test
  void aBoundaryOnTheCallersOwnPoolTriesAWrongPasswordOnce() {
    JdbcBoundary database =
        JdbcBoundary.of(
            Boundary.of("warehouse"), pool(team.url().replace(TeamDatabase.PASSWORD, "wrong")));

    BoundaryFailure failure =
        catchThrowableOfType(BoundaryFailure.class, () -> database.read(Connection::getSchema));

    assertThat(failure.failureClass()).isEqualTo(FailureClass.AUTH);
    assertThat(failure.tries()).isOne();
  }

  private PipelineRuntime.Builder runtime(ControlPlane store) {
    return PipelineRuntime.builder(store).home(folder).variables(Map.of());
  }

  /** It names a statement the first time that it runs. */
  private static DataSource pool(String url) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(url + "&prepareThreshold=1");
    return source;
  }

  private static DataSource poolOf(Connection kept) {
    return new PGSimpleDataSource() {
      @Override
      public Connection getConnection() {
        return (Connection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (proxy, method, args) ->
                    method.getName().equals("close") ? null : method.invoke(kept, args));
      }
    };
  }
}
