package dev.penstock.testkit;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.support.PostgresServer;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A store in a schema of its own, whose {@code clock_timestamp()} hides the built-in one. */
public final class PostgresFixture implements StoreFixture {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  private final String schema = "store_" + SCHEMAS.incrementAndGet();
  private final String database;
  private final Consumer<String> superuser;

  public PostgresFixture() {
    this(PostgresServer.url("postgres"), sql -> PostgresServer.execute("postgres", sql));
  }

  /** The fixture's own tables are unlogged, so that no publication takes them. */
  PostgresFixture(String database, Consumer<String> superuser) {
    this.database = database;
    this.superuser = superuser;
    execute(
        """
        CREATE SCHEMA {s};
        CREATE UNLOGGED TABLE {s}.test_clock AS SELECT CAST(NULL AS timestamptz) AS stopped_at;
        CREATE FUNCTION {s}.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS
          'SELECT coalesce(stopped_at, pg_catalog.clock_timestamp()) FROM {s}.test_clock'
        """);
  }

  String schema() {
    return schema;
  }

  public String url() {
    return database + "&currentSchema=" + schema + ",pg_catalog";
  }

  /** Runs SQL in which <code>{s}</code> stands for the schema. */
  public void execute(String sql) {
    superuser.accept(sql.replace("{s}", schema));
  }

  @Override
  public ControlPlane connect(String actor) {
    return JdbcControlPlane.builder(url()).actor(actor).open();
  }

  @Override
  public Map<String, String> variables() {
    return Map.of("PIPELINE_STORE", url());
  }

  @Override
  public void setTime(Instant time) {
    execute("UPDATE {s}.test_clock SET stopped_at = '" + time + "'");
  }

  @Override
  public Runnable backUp() {
    execute("CREATE SCHEMA {s}_backup");
    forEachTable("CREATE UNLOGGED TABLE {s}_backup.%1$I AS TABLE {s}.%1$I");
    return () -> forEachTable("DELETE FROM {s}.%1$I; INSERT INTO {s}.%1$I TABLE {s}_backup.%1$I");
  }

  /** Returns a way back to the present rows and ids, which may be taken again and again. */
  Runnable mark() {
    execute("CREATE SCHEMA {s}_mark");
    forEachTable("CREATE UNLOGGED TABLE {s}_mark.%1$I AS TABLE {s}.%1$I");
    execute(
        "CREATE UNLOGGED TABLE {s}_mark.ids AS SELECT sequencename, last_value FROM pg_sequences"
            + " WHERE schemaname = '{s}'");
    return () ->
        execute(
            onEachTable("DELETE FROM {s}.%1$I; INSERT INTO {s}.%1$I TABLE {s}_mark.%1$I")
                + """
                ; DROP SCHEMA IF EXISTS {s}_backup CASCADE;
                SELECT setval('{s}.' || sequencename, coalesce(last_value, 1), last_value IS NOT NULL)
                FROM {s}_mark.ids
                """);
  }

  @Override
  public void close() {
    execute("DROP SCHEMA IF EXISTS {s}, {s}_backup CASCADE");
  }

  private void forEachTable(String sql) {
    execute(onEachTable(sql));
  }

  private static String onEachTable(String sql) {
    return """
        SET session_replication_role = replica;
        DO $$ DECLARE t text; BEGIN
          FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = '{s}' LOOP
            EXECUTE format('{sql}', t);
          END LOOP;
        END $$
        """
        .replace("{sql}", sql);
  }
}
