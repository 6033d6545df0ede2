package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.Boundary;
import dev.penstock.boundary.JdbcBoundary;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.fixture.TeamDatabase;
import dev.penstock.testkit.fixture.TeamTableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The table sink under default privileges and a subscriber, which must keep up in each case. */
class TeamTableTest extends StoreTestBase {
  private static final Output ORDERS = TableFixture.existing(ASSET);
  private static final Job NEVER_RUN =
      run -> {
        throw new AssertionError("the job ran");
      };

  private final TeamDatabase team = TeamDatabase.get();
  private TeamTableFixture warehouse;

  TeamTableTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void openWarehouse() {
    warehouse = closing(new TeamTableFixture());
    variables.putAll(warehouse.variables());
    runtime = runtime(store).build();
  }

  @Test
  void lastingTablesAreMadeOnlyByTheStatementsOfARefusal() {
    Output merging = ORDERS.merge("id").versionColumn("day");
    RunResult refused = launch(merging, NEVER_RUN);
    assertExit(refused, ExitCode.FAILED);
    assertThat(refused.summary()).contains("the publication everything", "pipeline_deleted_");
    assertThat(team.readableBy("etl", warehouse.schema())).isEmpty();

    warehouse.obey(refused.summary());
    assertExit(launch(merging, TableTestBase.inserts("1,a", "2,b")), ExitCode.OK);
    assertExit(launch(merging, TableTestBase.deletes("1,2026-07-04")), ExitCode.OK);

    assertThat(warehouse.read(ASSET)).containsExactly("2026-07-03,2,b");
    assertThat(team.readableBy("analyst", warehouse.schema())).isEmpty();
  }

  @Test
  void theBooksOfFormat1AreUpgradedOnlyByTheStatementsOfARefusal() {
    team.prepare(
        """
        SET search_path = %s;
        CREATE TABLE pipeline_marker (
          table_name TEXT NOT NULL, partition_name TEXT NOT NULL, asset TEXT NOT NULL,
          store_id TEXT NOT NULL, generation BIGINT NOT NULL, version TEXT NOT NULL,
          void BOOLEAN NOT NULL, PRIMARY KEY (table_name, partition_name));
        CREATE TABLE pipeline_staged (
          table_name TEXT NOT NULL, version TEXT NOT NULL, PRIMARY KEY (table_name, version));
        GRANT ALL ON pipeline_marker TO loader;
        CREATE TABLE pipeline_sealed_1 (note text)
        """
            .formatted(warehouse.schema()));
    team.execute(
        "INSERT INTO %s.pipeline_marker VALUES ('other', '', 'other', 'store', 1, 'v1', false)"
            .formatted(warehouse.schema()));

    warehouse.obey(launch(ORDERS, NEVER_RUN).summary());

    assertExit(launch(ORDERS, TableTestBase.inserts("1,a")), ExitCode.OK);
    assertThat(team.readableBy("analyst", warehouse.schema())).doesNotContain("pipeline_sealed_1");
    assertThat(team.readableBy("loader", warehouse.schema())).contains("pipeline_owner");
    String blocked = warehouse.schema() + ".pipeline_sealed_1";
    team.execute(
        "INSERT INTO %1$s VALUES ('a'); GRANT SELECT ON %1$s TO analyst".formatted(blocked));
    assertThat(TeamDatabase.query(team.urlOf("analyst"), "TABLE " + blocked)).isEmpty();
  }

  @Test
  void statementsWithLongNamesArePrintedWhole() {
    List<String> keys = Stream.of("a", "b", "c", "d", "e").map(it -> it.repeat(60)).toList();
    for (String key : keys) {
      team.onBoth("ALTER TABLE %s.gold_orders ADD %s int".formatted(warehouse.schema(), key));
    }
    Output merging = ORDERS.merge(keys.toArray(String[]::new)).versionColumn("day");

    warehouse.obey(launch(merging, NEVER_RUN).summary());
    warehouse.obey(launch(merging, NEVER_RUN).summary());

    assertExit(launch(merging, run -> run.output(ASSET).table()), ExitCode.OK);
  }

  @Test
  void onlyTheStagingRoleReachesStagedRowsAndOnlyUntilTheyAreSealed() {
    Output merging = ORDERS.merge("id").stagingRole("loader").contract(contract());
    warehouse.obey(launch(merging, NEVER_RUN).summary());
    assertExit(launch(ORDERS.merge("id"), TableTestBase.inserts("1,a", "2,b")), ExitCode.OK);

    RunResult blocked =
        launch(
            merging,
            run -> {
              RunOutput output = run.output(ASSET);
              TeamDatabase.run(
                  team.urlOf("loader"),
                  "INSERT INTO %s (id) VALUES (1); INSERT INTO %s VALUES (2)"
                      .formatted(output.table(), output.deletionsTable()));
              assertThat(team.readableBy("analyst", warehouse.schema())).isEmpty();
            });

    assertExit(blocked, ExitCode.BLOCKED);
    assertThat(team.readableBy("analyst", warehouse.schema())).isEmpty();
    assertThat(team.readableBy("loader", warehouse.schema())).isEmpty();
    as("bo").approve(blocked.run().runId(), "meant");
    assertThat(warehouse.read(ASSET)).containsExactly("1");
    assertThat(launch(merging.stagingRole("nobody"), NEVER_RUN).summary())
        .contains("its staging_role 'nobody' is no role of this database");
  }

  @Test
  void anIdentityNumbersTheRowsThatBringNoNumberWithNoGrantOnItsSequence() {
    warehouse.obey(launch(ORDERS.append(), NEVER_RUN).summary());
    Job job =
        run ->
            JdbcBoundary.of(Boundary.of("load").in(run), "warehouse")
                .write(
                    connection -> {
                      try (Statement statement = connection.createStatement()) {
                        // The name of shops shows that the URL's schema holds through the pooler.
                        return statement.execute(
                            "INSERT INTO %1$s (id) SELECT id FROM shops; INSERT INTO %1$s (id, line_no) VALUES (2, 50)"
                                .formatted(run.output(ASSET).table()));
                      }
                    });

    assertExit(launch(ORDERS.append(), job), ExitCode.OK);

    assertThat(
            team.query("SELECT id || ':' || line_no FROM " + warehouse.schema() + ".gold_orders"))
        .containsExactlyInAnyOrder("1:1", "2:50");
  }

  @Test
  void whatWouldStopThePublicationIsNamedBeforeTheJob() {
    String table = warehouse.schema() + ".gold_orders";
    team.execute("ALTER TABLE " + table + " REPLICA IDENTITY NOTHING");
    assertThat(launch(ORDERS, NEVER_RUN).summary()).contains("has no replica identity");

    team.execute("REVOKE CREATE ON SCHEMA " + warehouse.schema() + " FROM etl");
    assertThat(launch(ORDERS, NEVER_RUN).summary()).contains("lacks CREATE on the schema");

    team.execute("REVOKE DELETE ON " + table + " FROM etl");
    assertThat(launch(ORDERS, NEVER_RUN).summary()).contains("lacks DELETE on gold_orders");

    team.execute("ALTER TABLE " + table + " OWNER TO loader");
    variables.put(
        "PIPELINE_CONNECTION_WAREHOUSE",
        team.urlOf("loader") + "&currentSchema=" + warehouse.schema());
    runtime = runtime(store).build();
    RunResult forced = launch(ORDERS, NEVER_RUN);
    assertExit(forced, ExitCode.FAILED);
    assertThat(forced.summary()).contains("row security on gold_orders applies", "BYPASSRLS");
  }

  @Test
  void aCascadeIntoATableThatCannotBeReadIsNotRisked() {
    Output merging = ORDERS.merge("id");
    team.onBoth(
        "CREATE TABLE %1$s.notes (line_no bigint PRIMARY KEY REFERENCES %1$s.gold_orders ON DELETE CASCADE)"
            .formatted(warehouse.schema()));
    warehouse.obey(launch(merging, NEVER_RUN).summary());
    launch(merging, TableTestBase.inserts("1,a"));

    assertThat(launch(merging, TableTestBase.deletes("1")).summary())
        .contains("could change rows of notes", "Let this role read");
    assertThat(warehouse.read(ASSET)).isEqualTo(List.of("2026-07-03,1,a"));
  }

  @Test
  void aFailureThatCannotPassByItselfIsNotCalledRetryable() {
    Output appending = ORDERS.append().contract(contract());
    warehouse.obey(launch(appending, NEVER_RUN).summary());
    assertExit(
        run(pipeline("orders").output(appending), 2, TableTestBase.inserts("7,a")), ExitCode.OK);
    String blocked = launch(appending, TableTestBase.inserts("1,a", "1,b")).run().runId();
    String markers = warehouse.schema() + ".pipeline_marker";
    team.execute("REVOKE ALL ON " + markers + " FROM etl");

    assertThatThrownBy(() -> as("bo").approve(blocked, "meant"))
        .isInstanceOfSatisfying(
            PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.FAILED))
        .hasMessageEndingWith("Nothing was approved; mend that first, or reject the run.");
    RunRequest anew = request(pipeline("orders").output(appending), 4).reprocess("anew").build();
    assertThatThrownBy(() -> runtime.execute(anew, NEVER_RUN))
        .isInstanceOfSatisfying(
            PipelineException.class, e -> assertThat(e.exitCode()).isEqualTo(ExitCode.FAILED))
        .hasMessageContaining("Cannot read the cursor");

    team.execute("GRANT ALL ON " + markers + " TO etl");
    as("bo").approve(blocked, "meant");
    assertThat(warehouse.read(ASSET)).hasSize(3);
  }

  private RunResult launch(Output output, Job job) {
    return runtime.execute(another(pipeline("orders").output(output), 3), job);
  }
}
