package dev.penstock.benchmarks.store;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Fills a store with history: chains of five deployed pipelines, each with one asset and 100 days,
 * and each day made from the one before it in the chain. The first chain is really run, and SQL
 * copies it.
 */
final class HistoryLoader {
  static final int LENGTH = 5;
  static final int DAYS = 100;
  static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 1);

  private static final List<String> TABLES =
      List.of(
          "definition",
          "input",
          "deployment",
          "deployed",
          "reader",
          "asset",
          "name",
          "run",
          "attempt",
          "version",
          "pin",
          "slot",
          "audit");
  private static final Set<String> IDS =
      Set.of(
          "digest",
          "definition_digest",
          "run_id",
          "run_key",
          "ledger_id",
          "attempt_id",
          "lineage_id",
          "version");

  private HistoryLoader() {}

  static String pipeline(int chain, int step) {
    return "chain%04d-%d".formatted(chain, step);
  }

  static String asset(int chain, int step) {
    return "gold." + pipeline(chain, step);
  }

  static Definition definition(int chain, int step) {
    Definition.Builder builder =
        Definition.builder(pipeline(chain, step), "benchmarks")
            .output(Output.of(asset(chain, step)).partitionKey("day"));
    return (step == 0 ? builder : builder.input(Input.of(asset(chain, step - 1)))).build();
  }

  static void fill(String url, Path home, int chains) throws SQLException {
    try (ControlPlane store = JdbcControlPlane.builder(url).open()) {
      List<Definition> first =
          IntStream.range(0, LENGTH).mapToObj(step -> definition(0, step)).toList();
      store.deployments().deploy(first);
      PipelineRuntime runtime =
          PipelineRuntime.builder(store).home(home).variables(Map.of()).build();
      for (int day = 0; day < DAYS; day++) {
        for (Definition definition : first) {
          RunResult unused =
              runtime.execute(
                  RunRequest.builder(definition).date(FIRST_DAY.plusDays(day)).build(),
                  PenstockRunRecorder::job);
        }
      }
      for (String table : TABLES) {
        copy(url, "pipeline_" + table, chains);
      }
      // A store of any size gets the same few of these, for the page of what needs attention.
      for (int chain = 0; chain < 20; chain++) {
        RunResult unused =
            runtime.execute(
                RunRequest.builder(definition(chain, 0)).date(FIRST_DAY.plusDays(DAYS)).build(),
                run -> {
                  throw new JobFailure(FailureClass.BAD_DATA, "The file ends in mid-row.");
                });
      }
    }
    DurablePostgres.execute(url, "VACUUM ANALYZE");
  }

  /**
   * Row by row across all chains, so that one asset's history is spread as time would spread it.
   */
  private static void copy(String url, String table, int chains) throws SQLException {
    List<String> columns =
        List.of(
            DurablePostgres.value(
                    url,
                    "SELECT string_agg(column_name || ' ' || data_type, ',') FROM information_schema.columns WHERE table_name = '%s' AND column_name <> 'id'"
                        .formatted(table))
                .split(",", -1));
    DurablePostgres.execute(
        url,
        """
        SET session_replication_role = replica;
        CREATE TEMP TABLE original AS SELECT row_number() OVER () AS position, * FROM %1$s;
        INSERT INTO %1$s (%2$s) SELECT %3$s FROM original,
          LATERAL (SELECT lpad(CAST(n AS text), 4, '0') AS chain FROM generate_series(1 + 0 * position, %4$s) n) copies
        """
            .formatted(
                table,
                columns.stream().map(column -> column.split(" ", 2)[0]).collect(joining(", ")),
                columns.stream().map(HistoryLoader::copied).collect(joining(", ")),
                chains - 1));
  }

  private static String copied(String column) {
    String name = column.split(" ", 2)[0];
    String renamed = "replace(%s, 'chain0000', 'chain' || chain)".formatted(name);
    if (!column.endsWith(" text")) {
      return name;
    }
    if (name.equals("subject")) {
      return "CASE WHEN subject LIKE '%%chain0000%%' THEN %s ELSE subject || chain END"
          .formatted(renamed);
    }
    return IDS.contains(name) ? name + " || chain" : renamed;
  }
}
