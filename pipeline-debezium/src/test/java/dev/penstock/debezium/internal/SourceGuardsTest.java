package dev.penstock.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.internal.jdbc.NamedConnections;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

class SourceGuardsTest extends ChangeTestBase {
  private SourceDatabase database() {
    return new SourceDatabase(name, new NamedConnections(Map.of(), variables), "db");
  }

  private List<SourceTable> tables() {
    return List.of(
        new SourceTable(
            "cases",
            false,
            Long.parseLong(query("SELECT 'cases'::regclass::oid").get(0)),
            "public",
            "cases",
            "public.cases",
            List.of("id")));
  }

  @Test
  void anAlteredPublicationOrKeyIsAGap() throws SQLException {
    SourcePublication publication = new SourcePublication("p", tables());
    try (Connection connection = database().connect()) {
      for (String change :
          List.of(
              "ALTER PUBLICATION p SET (publish = 'insert'); ALTER PUBLICATION p SET (publish = 'insert, update, delete, truncate')",
              "ALTER TABLE cases RENAME id TO number",
              "ALTER TABLE cases DROP CONSTRAINT cases_pkey, ADD PRIMARY KEY (fine)",
              "CREATE TABLE heir () INHERITS (cases)")) {
        String known = publication.prepare(database(), connection);
        publication.requireSame(database(), connection, known);
        execute(change);
        assertThatThrownBy(() -> publication.requireSame(database(), connection, known))
            .hasMessageContaining("changes may be missing");
      }
    }
    assertThat(failure(start())).contains("NO INHERIT");
  }

  @Test
  void aConvertedColumnIsAGapAndANewOneOrAVacuumIsNot() throws SQLException {
    ColumnWatch watch = new ColumnWatch(database(), tables(), Map.of());
    try (Connection connection = database().connect()) {
      for (String harmless :
          List.of(
              "SELECT",
              "ALTER TABLE cases ADD age int, DROP note",
              "VACUUM FULL cases",
              "ALTER TABLE cases ALTER age SET DEFAULT 2")) {
        execute(harmless);
        watch.requireSame(connection);
      }
      execute("ALTER TABLE cases ALTER age TYPE int USING age * 12");
      assertThatThrownBy(
              () ->
                  new ColumnWatch(database(), tables(), watch.restorePoint())
                      .requireSame(connection))
          .hasMessageContaining("renamed or converted");
    }
  }

  @Test
  void theSnapshotWaitsForEarlierTransactions() throws SQLException {
    try (Connection open = database().connect();
        Connection waiting = database().connect()) {
      SourceDatabase.execute(open, "BEGIN; INSERT INTO cases VALUES (1)");
      SourceDatabase.execute(waiting, "SET statement_timeout = 200");
      assertThatThrownBy(() -> ReplicationSlot.awaitEarlierCommits(waiting))
          .hasMessageContaining("timeout");
      SourceDatabase.execute(waiting, "SET statement_timeout = 30000");
      CompletableFuture<Object> done =
          CompletableFuture.supplyAsync(
              () ->
                  database()
                      .call(
                          it -> {
                            ReplicationSlot.awaitEarlierCommits(it);
                            return true;
                          }));
      await(
          () -> !query("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'").isEmpty());
      SourceDatabase.execute(open, "COMMIT");
      assertThat(done.join()).isEqualTo(true);
    }
  }

  @Test
  void theSnapshotReadsADomainOnMoneyAsANumber() throws Exception {
    execute(
        "CREATE DOMAIN price AS money; ALTER TABLE cases ADD cost price; INSERT INTO cases VALUES (1, 1, '', 1234.5)");
    List<String> rows = new ArrayList<>();
    try (Connection connection = database().connect()) {
      new TableSnapshot(connection, tables(), new CellEncoder(database()), Map.of())
          .read((table, place, change) -> rows.add(change.row().orElseThrow()));
    }
    assertThat(rows).singleElement().asString().endsWith(":1234.50}");
  }

  @Test
  void aLoggerThatIsOnIsRefused() {
    assertThatThrownBy(() -> DebeziumCapture.requireSilent(name, LoggerFactory.getLogger(name)))
        .hasMessageContaining("Set its level to OFF");
  }
}
