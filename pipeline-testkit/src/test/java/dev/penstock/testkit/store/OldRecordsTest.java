package dev.penstock.testkit.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Histories that would take too long to make by running jobs, written straight into the store. */
class OldRecordsTest extends StoreTestBase {
  private static final LocalDate FIRST = LocalDate.of(2010, 1, 1);

  OldRecordsTest() {
    super(SqliteFixture::new);
  }

  @Test
  void aChainThousandsDeepIsWalkedToItsEnd() throws SQLException {
    history("chain", "chain", 3_000, 2);
    assertThat(store.assets().find("chain").orElseThrow().state()).isEqualTo(AssetState.FRESH);

    store.assets().invalidate("chain", partition(0), "wrong");
    assertThat(store.assets().find("chain").orElseThrow().status().cause())
        .isEqualTo(
            "its input chain day=2018-03-18 is stale, since chain day=2010-01-01 was invalidated");
    assertThat(store.assets().staleRuns("chain", partition(0))).hasSize(2_999);
    assertThat(store.assets().explain("chain", Optional.empty(), Optional.empty()).upstream())
        .hasSize(2_999);
  }

  @Test
  void whatWasPrunedIsSaidToBe() throws SQLException {
    fixture.setTime(NOON);
    String old = run(orders(), 3, writes("old")).run().runId();
    fixture.setTime(NOON.plusSeconds(60));
    String version =
        runtime
            .execute(request(orders(), 3).reprocess("late").build(), writes("new"))
            .run()
            .outputs()
            .get(0)
            .supersedes()
            .orElseThrow();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      for (String table : List.of("version", "attempt", "run")) {
        statement.execute("DELETE FROM pipeline_%s WHERE run_id = '%s'".formatted(table, old));
      }
    }

    assertThat(store.assets().explain(ASSET, Optional.empty(), Optional.empty()).toJson())
        .contains("\"prunedPredecessor\": \"" + version, "\"parentPruned\": true");
    assertThat(store.assets().explain(ASSET, Optional.of(day(3)), Optional.of(NOON)).toJson())
        .contains("\"version\": null", "\"pruned\": true");
  }

  static Partition partition(int day) {
    return new Partition("day", FIRST.plusDays(day).toString());
  }

  /** Runs the first day, and copies that run for the rest, each with a window on the input. */
  void history(String asset, String input, int days, int window) throws SQLException {
    Definition definition =
        pipeline(asset)
            .input(Input.of(input).lastPartitions(window).onMissing(OnMissing.SKIP))
            .output(daily(asset))
            .build();
    String first =
        runtime
            .execute(RunRequest.builder(definition).date(FIRST).build(), writes("x"))
            .run()
            .runId();
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (int day = 1; day < days; day++) {
        String sql =
            """
            INSERT INTO pipeline_run (run_id, pipeline_id, run_key, key_sequence, parameters,
              definition_digest, plan, reason, status, publication, ledger_id, requested_by,
              job_namespace, folder, why, quiet, dispatched, opened_at, ended_at)
            SELECT '{id}', pipeline_id, '{id}', 1, parameters, definition_digest, plan, reason,
              status, publication, '{id}', requested_by, job_namespace, folder, why, quiet, dispatched,
              opened_at, ended_at
            FROM pipeline_run WHERE run_id = '{first}';
            INSERT INTO pipeline_pin (run_id, asset, partition_name, version, versioned, storage_ref)
            SELECT '{id}', asset, partition_name, version, TRUE, ''
            FROM pipeline_slot WHERE asset = '{input}' AND partition_name BETWEEN '{from}' AND '{day}';
            INSERT INTO pipeline_version (asset, partition_name, version, run_id, publication,
              fenced, versioned, storage_ref, files, files_state, verdict, fingerprint, created_at,
              published_at)
            SELECT asset, '{day}', '{id}', '{id}', publication, fenced, versioned, storage_ref,
              files, files_state, verdict, fingerprint, created_at, published_at
            FROM pipeline_version WHERE run_id = '{first}';
            INSERT INTO pipeline_slot VALUES ('{asset}', '{day}', 1, '{id}', 1, NULL, FALSE, NULL)
            """;
        statement.executeUpdate(
            sql.replace("{id}", asset + "-" + day)
                .replace("{first}", first)
                .replace("{asset}", asset)
                .replace("{input}", input)
                .replace("{from}", partition(day - window + 1).toString())
                .replace("{day}", partition(day).toString()));
      }
      connection.commit();
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(fixture.variables().get("PIPELINE_STORE"));
  }
}
