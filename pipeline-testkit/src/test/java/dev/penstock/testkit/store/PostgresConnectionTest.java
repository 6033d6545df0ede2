package dev.penstock.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.controlplane.internal.jdbc.db.DatabaseOpener;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.AuditEntry;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.fixture.PostgresFixture;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.postgresql.ds.PGSimpleDataSource;

/** What only a shared database can do to its clients. */
@Timeout(120)
class PostgresConnectionTest {
  private static final RunRequest REQUEST =
      RunRequest.builder(Definition.builder("idle", "data-team").build()).build();

  private final PostgresFixture fixture = new PostgresFixture();

  @AfterEach
  void dropSchema() {
    fixture.close();
  }

  @Test
  void clientsThatFindTheDatabaseEmptyTogetherCreateOneStore() {
    List<CompletableFuture<ControlPlane>> opening =
        Stream.generate(
                () -> CompletableFuture.supplyAsync(fixture::connect, r -> new Thread(r).start()))
            .limit(8)
            .toList();

    for (CompletableFuture<ControlPlane> opened : opening) {
      try (ControlPlane store = opened.join()) {
        assertThat(store.audit().list(10))
            .extracting(AuditEntry::action)
            .containsExactly("store.migrated");
      }
    }
  }

  @Test
  void aPooledConnectionGoesBackAsItCame() throws SQLException {
    try (Connection kept = DriverManager.getConnection(fixture.url())) {
      kept.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      PGSimpleDataSource poolOfOne =
          new PGSimpleDataSource() {
            @Override
            public Connection getConnection() {
              InvocationHandler neverClosed =
                  (proxy, method, args) ->
                      method.getName().equals("close") ? null : method.invoke(kept, args);
              return (Connection)
                  Proxy.newProxyInstance(
                      getClass().getClassLoader(), new Class<?>[] {Connection.class}, neverClosed);
            }
          };

      try (ControlPlane store = JdbcControlPlane.builder(poolOfOne).actor("nightly").open()) {
        RunResult result = runtime(store).execute(REQUEST, run -> {});
        assertThat(result.run().status()).isEqualTo(RunStatus.SUCCEEDED);
        assertThat(result.run().requestedBy()).isEqualTo("nightly");
      }

      assertThat(kept.getAutoCommit()).isTrue();
      assertThat(kept.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_SERIALIZABLE);
      try (Statement statement = kept.createStatement();
          ResultSet row = statement.executeQuery("SHOW lock_timeout")) {
        assertThat(row.next()).isTrue();
        assertThat(row.getString(1)).isEqualTo("0");
      }
    }
  }

  @Test
  void connectionsThatTheServerEndedAreReplaced() {
    String kill =
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'doomed'";
    try (ControlPlane store =
        JdbcControlPlane.builder(fixture.url() + "&ApplicationName=doomed").open()) {
      assertThat(runtime(store).execute(REQUEST, run -> fixture.execute(kill)).exitCode())
          .isEqualTo(ExitCode.OK);
      fixture.execute(kill);
      assertThat(store.runs().list(10)).hasSize(1);
    }
  }

  @Test
  void aClientThatFreezesInATransactionIsCutOffAndDoesNotBlockATakeover() throws Exception {
    try (ControlPlane store = fixture.connect();
        StoreDatabase frozen =
            DatabaseOpener.at(fixture.url(), Optional.empty(), Optional.empty(), "frozen")) {
      runtime(store).execute(REQUEST, run -> failRetryably());
      List<ExitCode> meanwhile = new ArrayList<>();

      assertThatThrownBy(
              () ->
                  frozen.write(
                      tx -> {
                        tx.lockRows("SELECT run_id FROM pipeline_run").mapTo(String.class).one();
                        return meanwhile.add(runtime(store).execute(REQUEST, run -> {}).exitCode());
                      }))
          .isInstanceOf(StoreUnavailable.class);

      assertThat(meanwhile).containsExactly(ExitCode.OK);
    }
  }

  @Test
  void aSessionThatHoldsALockTooLongIsNamed() throws SQLException {
    try (ControlPlane store = fixture.connect();
        Connection blocker = DriverManager.getConnection(fixture.url() + "&ApplicationName=psql");
        Statement statement = blocker.createStatement()) {
      blocker.setAutoCommit(false);
      statement.execute("LOCK TABLE pipeline_run");

      assertThatThrownBy(() -> store.runs().list(1))
          .hasMessageContaining("a lock was not released in time")
          .hasMessageContaining("(postgres, psql)");
    }
  }

  @Test
  void aWrongDatabaseUserOrSchemaIsNamedWithoutThePassword() {
    Map.of(
            PostgresServer.url("nowhere"),
            "there is no such database",
            PostgresServer.url("postgres") + "&user=nobody",
            "the login was refused",
            PostgresServer.url("postgres") + "&currentSchema=nowhere",
            "there is no such schema")
        .forEach(
            (url, cause) ->
                assertThatThrownBy(() -> JdbcControlPlane.builder(url + "&password=hunter2").open())
                    .hasMessageContaining(cause)
                    .hasMessageNotContaining("hunter2")
                    .hasNoCause());
  }

  @Test
  void aSharedStoreThatIsBehindIsUpgradedOnlyWhenAsked() {
    fixture.connect().close();
    fixture.execute("UPDATE {s}.pipeline_store SET format_version = 0");

    assertThatThrownBy(fixture::connect).hasMessageContaining("run 'pipeline store migrate'");
  }

  private static void failRetryably() {
    throw new JobFailure(FailureClass.TRANSIENT, "Not now.");
  }

  private static PipelineRuntime runtime(ControlPlane store) {
    return PipelineRuntime.builder(store).variables(Map.of()).build();
  }
}
