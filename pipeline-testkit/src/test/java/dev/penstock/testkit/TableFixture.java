package dev.penstock.testkit;

import dev.penstock.boundary.StagedTable;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.support.PostgresServer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jdbi.v3.core.Jdbi;

/** Tables in a schema of their own, on the connection {@code warehouse}. */
public final class TableFixture implements SinkFixture {
  private final String schema = "warehouse_" + UUID.randomUUID().toString().replace("-", "");
  private final Jdbi database = Jdbi.create(url());

  public TableFixture() {
    execute("CREATE SCHEMA " + schema);
  }

  /** The output for a table that exists. */
  public static Output existing(String asset) {
    return Output.of(asset).table("warehouse", table(asset));
  }

  public static void insert(Run run, String asset, List<String> rows) {
    StagedTable.of(run, asset, "day", "id", "note")
        .insert(rows.stream().map(row -> List.of(row.split(",", -1))).toList());
  }

  public String url() {
    return PostgresServer.url("postgres") + "&currentSchema=" + schema;
  }

  public void execute(String sql) {
    database.useHandle(handle -> handle.execute(sql));
  }

  public List<String> query(String sql) {
    return database.withHandle(handle -> handle.createQuery(sql).mapTo(String.class).list());
  }

  @Override
  public Output output(String asset) {
    execute("CREATE TABLE IF NOT EXISTS " + table(asset) + " (day date, id int, note text)");
    return existing(asset);
  }

  @Override
  public Map<String, String> variables() {
    return Map.of("PIPELINE_CONNECTION_WAREHOUSE", url());
  }

  @Override
  public void stage(Run run, String asset, List<String> rows) {
    insert(run, asset, rows);
  }

  @Override
  public List<String> read(String asset) {
    return query("SELECT concat_ws(',', day, id, note) FROM " + table(asset));
  }

  @Override
  public int unpublished(String asset, ControlPlane store) {
    return query(
            "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename ~ '^pipeline_(stage|sealed)_'")
        .size();
  }

  @Override
  public void close() {
    execute("DROP SCHEMA " + schema + " CASCADE");
  }

  private static String table(String asset) {
    return asset.replace('.', '_');
  }
}
