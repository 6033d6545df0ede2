package dev.penstock.server.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.server.ServedFixture;
import dev.penstock.support.FaultyProxy;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.fixture.TeamStoreFixture;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server's pools, on a real PostgreSQL. */
class ConnectionLaneTest {
  @Test
  void aFullLaneTimesOutAndLeavesTheHeartbeatsTheirConnections() {
    try (PostgresFixture postgres = new PostgresFixture();
        JdbcStore store = (JdbcStore) postgres.connect();
        JdbcStore slow =
            store.on(
                store
                    .database()
                    .lane(
                        source ->
                            new HikariConnectionPool("slow", source, 1, Duration.ofSeconds(2))));
        JdbcStore heartbeats = ConnectionLane.HEARTBEATS.open(store)) {
      slow.database()
          .update(
              tx -> {
                assertThatThrownBy(() -> slow.runs().list(1))
                    .isInstanceOf(StoreUnavailable.class)
                    .hasMessage("Cannot use the store: all of its connections stayed in use.");
                assertThat(heartbeats.runs().list(1)).isEmpty();
              });

      assertThat(slow.runs().list(1)).isEmpty();
    }
  }

  @Test
  void aConnectionThatDiedWhileIdleIsReplacedUnnoticed() {
    try (PostgresFixture postgres = new PostgresFixture();
        JdbcStore store = (JdbcStore) postgres.connect();
        JdbcStore lane = ConnectionLane.REQUESTS.open(store)) {
      int session =
          lane.database()
              .read(tx -> tx.query("SELECT pg_backend_pid()").mapTo(Integer.class).one());
      postgres.execute("SELECT pg_terminate_backend(" + session + ", 5000)");

      assertThat(lane.runs().list(1)).isEmpty();
    }
  }

  @Test
  void aStatementThatFailsOnItsOwnCostsNoConnection() {
    try (PostgresFixture postgres = new PostgresFixture();
        JdbcStore store = (JdbcStore) postgres.connect();
        JdbcStore lane = ConnectionLane.REQUESTS.open(store)) {
      Function<String, Integer> ask =
          sql -> lane.database().read(tx -> tx.query(sql).mapTo(Integer.class).one());
      int session = ask.apply("SELECT pg_backend_pid()");

      assertThatThrownBy(() -> ask.apply("SELECT 1 / 0")).hasMessageContaining("division by zero");

      assertThat(ask.apply("SELECT count(*) FROM pg_stat_activity WHERE pid = " + session)).isOne();
      assertThat(ask.apply("SELECT pg_backend_pid()")).isEqualTo(session);
    }
  }

  @Test
  void anOutageIsReportedWithItsCauseAndWithoutThePassword() throws IOException {
    try (PostgresFixture postgres = new PostgresFixture()) {
      JdbcStore store;
      try (FaultyProxy proxy = new FaultyProxy(PostgresServer.port())) {
        String url = postgres.url().replace(":" + PostgresServer.port(), ":" + proxy.port());
        store = (JdbcStore) JdbcControlPlane.builder(url + "&password=hunter2").open();
      }
      try (store;
          JdbcStore lane = ConnectionLane.REQUESTS.open(store)) {
        assertThatThrownBy(() -> lane.runs().list(1))
            .isInstanceOf(StoreUnavailable.class)
            .hasMessageContaining("refused")
            .hasMessageNotContaining("hunter2")
            .hasNoCause();
      }
    }
  }

  @Test
  void aServerWorksBehindPgBouncer(@TempDir Path folder) {
    try (ServedFixture served = new ServedFixture(new TeamStoreFixture(), folder, 1_000);
        ControlPlane client = served.connect()) {
      PipelineRuntime runtime =
          PipelineRuntime.builder(client).home(folder).variables(Map.of()).build();
      Definition orders = Definition.builder("orders", "data-team").build();
      // The driver would switch to named statements at a statement's fifth use.
      for (int run = 0; run < 6; run++) {
        RunRequest request = RunRequest.builder(orders).key("run-" + run).build();
        assertThat(runtime.execute(request, job -> {}).exitCode()).isEqualTo(ExitCode.OK);
      }
    }
  }
}
