package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.fixture.TeamDatabase;
import dev.penstock.testkit.fixture.TeamTableFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** A grant on all tables of a schema, made while rows are staged or blocked there. */
class LaterGrantTest extends StoreTestBase {
  private static final Output MERGE = TableFixture.existing(ASSET).merge("id").versionColumn("day");
  private static final String ATTEMPTS = "^pipeline_(stage|sealed|deletions)_";

  private final TeamDatabase team = TeamDatabase.get();
  private TeamTableFixture warehouse;

  LaterGrantTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void openWarehouse() {
    warehouse = closing(new TeamTableFixture());
    variables.putAll(warehouse.variables());
    runtime = runtime(store).build();
    warehouse.obey(launch(MERGE, run -> {}).summary());
    team.execute("CREATE ROLE colleague LOGIN");
  }

  @AfterEach
  void dropRole() {
    team.execute("DROP OWNED BY colleague; DROP ROLE colleague");
  }

  @Test
  void itLetsNobodyReadOrWriteStagedOrBlockedRows() {
    dropRowSecurity();
    Job rows =
        TableTestBase.both(TableTestBase.inserts("1,a"), TableTestBase.deletes("2,2026-07-03"));

    RunResult blocked =
        block(
            MERGE,
            run -> {
              rows.run(run);
              grantAll();
              assertOutOfReach();
            });

    grantAll();
    assertOutOfReach();
    String statistics =
        "SELECT attname FROM pg_stats WHERE schemaname = '%s' AND tablename ~ '%s'"
            .formatted(warehouse.schema(), ATTEMPTS);
    assertThat(team.query(statistics)).contains("note");
    assertThat(TeamDatabase.query(team.urlOf("analyst"), statistics)).isEmpty();
    team.execute("GRANT etl TO colleague");
    assertThat(idsSeenBy("colleague", ATTEMPTS)).containsExactly("1", "2");
    as("bo").approve(blocked.run().runId(), "meant");
    assertThat(warehouse.read(ASSET)).containsExactly("2026-07-03,1,a");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStagingRoleStillLoadsWithCopy(boolean bypasses) {
    team.execute("ALTER ROLE colleague " + (bypasses ? "BYPASSRLS" : "NOBYPASSRLS"));

    block(
        MERGE.stagingRole("colleague"),
        run -> {
          try (Connection loader = DriverManager.getConnection(team.urlOf("colleague"))) {
            loader
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn(
                    "COPY " + run.output(ASSET).table() + " (day, id, note) FROM STDIN CSV",
                    new StringReader("2026-07-03,1,a\n"));
          }
          if (bypasses) {
            grantAll();
            assertOutOfReach();
          }
        });

    grantAll();
    assertOutOfReach();
    assertThat(idsSeenBy("etl", ATTEMPTS)).containsExactly("1");
  }

  @ParameterizedTest
  @CsvSource({"NOBYPASSRLS, false", "BYPASSRLS, true"})
  void aBackupThatWorkedStillDoes(String attribute, boolean hidden) {
    dropRowSecurity();
    team.execute("GRANT pg_read_all_data TO colleague; ALTER ROLE colleague " + attribute);

    block(MERGE, TableTestBase.inserts("1,a"));

    // This is how pg_dump reads.
    for (String table : tables(".")) {
      TeamDatabase.run(team.urlOf("colleague"), "SET row_security = off; TABLE " + table);
    }
    assertThat(idsSeenBy("colleague", ATTEMPTS)).containsExactly("1");
    if (hidden) {
      grantAll();
      assertOutOfReach();
    }
  }

  @Test
  void itNeverLeadsPastTheRowSecurityOfTheRealTable() {
    team.execute("GRANT pg_read_all_data TO colleague");
    assertExit(launch(MERGE, TableTestBase.deletes("2,2026-07-03")), ExitCode.OK);
    block(MERGE, TableTestBase.inserts("1,a"));

    grantAll();

    assertOutOfReach();
    assertThat(idsSeenBy("analyst", "^pipeline_deleted_")).isEmpty();
    assertThat(idsSeenBy("etl", "^pipeline_deleted_")).containsExactly("2");
  }

  @Test
  void theDeletedKeysOfATableWithoutRowSecurityStopNoLaterBackup() {
    dropRowSecurity();
    assertExit(launch(MERGE, TableTestBase.deletes("2,2026-07-03")), ExitCode.OK);

    team.execute("GRANT pg_read_all_data TO colleague");

    assertThat(idsSeenBy("colleague", "^pipeline_deleted_")).containsExactly("2");
  }

  private void assertOutOfReach() {
    assertThat(idsSeenBy("analyst", ATTEMPTS)).isEmpty();
    assertThat(tables(ATTEMPTS)).hasSize(2);
    for (String table : tables(ATTEMPTS)) {
      String row =
          table.contains("pipeline_deletions_") ? "(9, now())" : "(now(), 9, 'added', 1, 9)";
      assertThatThrownBy(
              () ->
                  TeamDatabase.run(
                      team.urlOf("analyst"), "INSERT INTO " + table + " VALUES " + row))
          .hasMessageContaining("row-level security");
    }
  }

  private List<String> idsSeenBy(String role, String names) {
    List<String> ids = new ArrayList<>();
    for (String table : tables(names)) {
      ids.addAll(TeamDatabase.query(team.urlOf(role), "SELECT id FROM " + table));
    }
    return ids.stream().sorted().toList();
  }

  private List<String> tables(String names) {
    return team.query(
        "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname = '%s' AND tablename ~ '%s'"
            .formatted(warehouse.schema(), names));
  }

  private void grantAll() {
    team.execute("GRANT ALL ON ALL TABLES IN SCHEMA " + warehouse.schema() + " TO analyst");
  }

  private void dropRowSecurity() {
    team.execute("ALTER TABLE " + warehouse.schema() + ".gold_orders DISABLE ROW LEVEL SECURITY");
  }

  private RunResult block(Output output, Job job) {
    String contract =
        TableTestBase.contractWith(
            "{name: note, logicalTypeOptions: {minLength: 2}, logicalType: string}");
    RunResult result = launch(output.contractText(contract), job);
    assertExit(result, ExitCode.BLOCKED);
    return result;
  }

  private RunResult launch(Output output, Job job) {
    return runtime.execute(another(pipeline("orders").output(output), 3), job);
  }
}
