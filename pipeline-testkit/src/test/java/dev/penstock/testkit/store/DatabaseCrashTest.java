package dev.penstock.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import dev.penstock.support.MortalPostgres;
import dev.penstock.support.PostgresServer;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.fixture.TeamDatabase;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import dev.penstock.testkit.table.TableTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A database that commits asynchronously, and that crashes or turns out to be a standby. */
class DatabaseCrashTest extends StoreTestBase {
  private static final String TABLE =
      "CREATE TABLE gold_orders (day date, id int PRIMARY KEY, note text)";

  private MortalPostgres postgres;

  DatabaseCrashTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void startDatabase() throws IOException {
    postgres =
        closing(
            new MortalPostgres(
                Files.createDirectory(folder.resolve("postgres")),
                Map.of(
                    "synchronous_commit",
                    "off",
                    "wal_writer_delay",
                    "10s",
                    "wal_level",
                    "logical")));
    execute(TABLE);
    variables.put("PIPELINE_CONNECTION_WAREHOUSE", postgres.url());
    runtime = runtime(store).build();
  }

  @Test
  void whatTheStoreAndTheSinkCommittedOutlastsACrashAndSoDoBlockedRows() {
    String blocked = launch(TableTestBase.inserts("1,a", "1,b")).run().runId();
    execute("ALTER TABLE gold_orders DROP CONSTRAINT gold_orders_pkey");
    try (ControlPlane shared = JdbcControlPlane.builder(postgres.url()).open()) {
      runtime(shared).build().execute(another(orders(), 3), writes(GOOD));
      crash();
      assertThat(shared.runs().list(1).get(0).publication()).isEqualTo(Publication.PUBLISHED);
    }

    as("bo").approve(blocked, "meant");
    crash();

    assertThat(notes()).containsExactly("a", "b");
  }

  @Test
  void unloggedRowsThatACrashTookAreNeverPublished() {
    launch(TableTestBase.inserts("1,old"));
    execute("CREATE PUBLICATION by_schema FOR TABLES IN SCHEMA public");
    execute("SELECT pg_create_logical_replication_slot('replica', 'pgoutput')");
    RunResult waiting = launch(TableTestBase.inserts("1,a", "1,b"));
    RunRequest request = another(replacing(), 3);

    RunResult midJob =
        runtime.execute(
            request,
            run -> {
              TableTestBase.inserts("1,lost").run(run);
              crash();
              TableTestBase.inserts("2,half").run(run);
            });
    assertExit(midJob, ExitCode.RETRYABLE);
    assertThat(midJob.summary()).contains("the database crashed or failed over");
    assertThatThrownBy(() -> as("bo").approve(waiting.run().runId(), "meant"))
        .hasMessageContaining("was emptied by a crash or a failover");

    ControlPlane crashingOnceDecided =
        FaultyNetwork.to(
            store,
            (command, arguments, send) -> {
              if (command.equals("decide")) {
                crash();
              }
              return send.send();
            });
    RunResult decided =
        runtime(crashingOnceDecided).build().execute(request, TableTestBase.inserts("3,lost"));
    assertThat(decided.run().publication()).isEqualTo(Publication.VOID);
    assertThat(decided.summary()).contains("was emptied by a crash or a failover");

    assertThat(notes()).containsExactly("old");
    assertExit(runtime.execute(request, TableTestBase.inserts("4,new")), ExitCode.OK);
    assertThat(notes()).containsExactly("new");
  }

  @Test
  void aUrlWithAStandbyFirstLeadsToThePrimary() throws IOException {
    postgres.restartAsStandby();
    TableFixture warehouse = closing(new TableFixture());
    warehouse.execute(TABLE);
    String standby = "127.0.0.1:" + postgres.port();
    String url = warehouse.url().replace("//", "//" + standby + ",");
    variables.put("PIPELINE_CONNECTION_WAREHOUSE", url);

    try (ControlPlane shared = JdbcControlPlane.builder(url).open()) {
      assertExit(
          runtime(shared).build().execute(another(replacing(), 3), TableTestBase.inserts("1,a")),
          ExitCode.OK);
    }

    assertThat(warehouse.read(ASSET)).containsExactly("2026-07-03,1,a");
    String noPrimary = url.replace("127.0.0.1:" + PostgresServer.port(), standby);
    assertThatThrownBy(() -> JdbcControlPlane.builder(noPrimary).open())
        .isInstanceOf(StoreUnavailable.class);
  }

  private Definition.Builder replacing() {
    return pipeline("table").output(TableFixture.existing(ASSET).contract(contract()));
  }

  private RunResult launch(Job job) {
    return runtime.execute(another(replacing(), 3), job);
  }

  private void crash() {
    try {
      postgres.crash();
      postgres.restart();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private void execute(String sql) {
    TeamDatabase.run(postgres.url() + "&options=-c%20synchronous_commit=on", sql);
  }

  private List<String> notes() {
    return TeamDatabase.query(postgres.url(), "SELECT note FROM gold_orders ORDER BY 1");
  }
}
