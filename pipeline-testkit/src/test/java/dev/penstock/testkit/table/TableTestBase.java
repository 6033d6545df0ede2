package dev.penstock.testkit.table;

import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunOutput;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.TableFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A store, and tables to publish to. */
public abstract class TableTestBase extends StoreTestBase {
  public TableFixture warehouse;

  public TableTestBase(Function<Path, StoreFixture> stores) {
    super(stores);
  }

  @BeforeEach
  void openWarehouse() {
    warehouse = closing(new TableFixture());
    variables.putAll(warehouse.variables());
    runtime = runtime(store).build();
  }

  public static Job inserts(String... rows) {
    return run ->
        TableFixture.insert(run, ASSET, Stream.of(rows).map(row -> "2026-07-03," + row).toList());
  }

  public List<String> rows() {
    return warehouse.query("SELECT id || ',' || note FROM gold_orders ORDER BY id, note");
  }

  /** Stages rows, whose values and column names are separated by commas. */
  static Job stages(String columns, String... rows) {
    return run -> StagedTable.of(run, ASSET, columns.split(",", -1)).insert(split(rows));
  }

  static Job deletes(String... keys) {
    return run -> StagedTable.of(run, ASSET, "id").delete(split(keys));
  }

  /** Runs a statement in which $rows and $deletions stand for the attempt's tables. */
  Job sql(String statement) {
    return run -> {
      RunOutput output = run.output(ASSET);
      String rows = statement.replace("$rows", output.table());
      warehouse.execute(
          rows.contains("$deletions") ? rows.replace("$deletions", output.deletionsTable()) : rows);
    };
  }

  static Job both(Job first, Job second) {
    return run -> {
      first.run(run);
      second.run(run);
    };
  }

  static String contractWith(String properties) {
    return "{apiVersion: v3.1.0, kind: DataContract, id: orders, version: 1.0.0, status: active, schema: [{name: orders, properties: [%s]}]}"
        .formatted(properties);
  }

  private static List<List<String>> split(String... rows) {
    return Stream.of(rows).map(row -> List.of(row.split(",", -1))).toList();
  }
}
