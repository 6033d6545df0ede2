package dev.penstock.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.support.PgBouncer;
import dev.penstock.support.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.Jdbi;

/**
 * PostgreSQL as a team runs it, for all tests in this JVM. Penstock's role {@code etl} is no
 * superuser and comes through PgBouncer. Default privileges let {@code analyst} read whatever it
 * makes, all tables are published to a subscriber, and commits are asynchronous.
 */
public final class TeamDatabase {
  public static final String PASSWORD = "hunter2";

  private static final class Shared {
    private static final TeamDatabase DATABASE = start();
  }

  private final int port;
  private final PgBouncer pooler;

  private TeamDatabase() throws IOException, InterruptedException {
    port =
        PostgresServer.builder()
            .setServerConfig("wal_level", "logical")
            .setServerConfig("synchronous_commit", "off")
            .setServerConfig("wal_retrieve_retry_interval", "50ms")
            .start()
            .getPort();
    run(direct("postgres", "postgres"), "CREATE DATABASE team");
    run(direct("postgres", "postgres"), "CREATE DATABASE replica");
    onBoth("CREATE TABLE heartbeat (id bigint PRIMARY KEY)");
    execute(
        """
        CREATE ROLE etl LOGIN BYPASSRLS; CREATE ROLE analyst LOGIN; CREATE ROLE loader LOGIN;
        ALTER DEFAULT PRIVILEGES FOR ROLE etl GRANT SELECT ON TABLES TO analyst;
        ALTER DEFAULT PRIVILEGES FOR ROLE etl GRANT SELECT ON SEQUENCES TO analyst;
        CREATE PUBLICATION everything FOR ALL TABLES
        """);
    // A subscription cannot make its slot in its own cluster.
    execute("SELECT pg_create_logical_replication_slot('replica', 'pgoutput')");
    onReplica(
        "CREATE SUBSCRIPTION replica CONNECTION 'host=127.0.0.1 port=%s dbname=team user=postgres' PUBLICATION everything WITH (create_slot = false, copy_data = false)"
            .formatted(port));
    pooler = new PgBouncer(port, "team", "etl", PASSWORD);
  }

  /** Skips the test where there is no PgBouncer. */
  public static TeamDatabase get() {
    assumeTrue(PgBouncer.isExpected(), "This test needs pgbouncer on PATH.");
    return Shared.DATABASE;
  }

  /** For Penstock's role, through the pooler. */
  public String url() {
    return "jdbc:postgresql://127.0.0.1:%s/team?user=etl&password=%s"
        .formatted(pooler.port(), PASSWORD);
  }

  /** Past the pooler. */
  public String urlOf(String role) {
    return direct("team", role);
  }

  /** As a superuser. */
  public void execute(String sql) {
    run(urlOf("postgres"), sql);
  }

  public void onReplica(String sql) {
    run(direct("replica", "postgres"), sql);
  }

  public void onBoth(String sql) {
    onReplica(sql);
    execute(sql);
  }

  /** Does what a refusal asks of an operator, with the statements that it printed. */
  public void prepare(String statements) {
    onReplica(statements);
    execute("SET ROLE etl; " + statements);
    refresh();
  }

  public void refresh() {
    onReplica("ALTER SUBSCRIPTION replica REFRESH PUBLICATION WITH (copy_data = false)");
  }

  public List<String> query(String sql) {
    return query(urlOf("postgres"), sql);
  }

  /** Fails unless the subscriber catches up, with the same rows in a schema's logged tables. */
  public void assertReplicated(String schema) {
    long beat = System.nanoTime();
    execute("SET synchronous_commit = on; INSERT INTO heartbeat VALUES (" + beat + ")");
    String replica = direct("replica", "postgres");
    Instant deadline = Instant.now().plusSeconds(30);
    while (query(replica, "SELECT id FROM heartbeat WHERE id = " + beat).isEmpty()) {
      assertThat(Instant.now()).as("the time for the subscriber to catch up").isBefore(deadline);
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
    String rows =
        query(
                """
                SELECT string_agg(format('SELECT %%L || CAST(t AS text) FROM %%s t', relname, CAST(oid AS regclass)), ' UNION ALL ')
                FROM pg_class WHERE relnamespace = to_regnamespace('%s') AND relkind = 'r' AND relpersistence = 'p'
                """
                    .formatted(schema))
            .get(0);
    assertThat(query(replica, rows + " ORDER BY 1")).isEqualTo(query(rows + " ORDER BY 1"));
  }

  /** The tables and sequences of Penstock's in a schema that a role may read. */
  public List<String> readableBy(String role, String schema) {
    return query(
        """
        SELECT relname FROM pg_class WHERE relnamespace = to_regnamespace('%s') AND relname ~ '^pipeline_'
          AND relkind IN ('r', 'S') AND has_table_privilege('%s', oid, 'SELECT')
        """
            .formatted(schema, role));
  }

  public static void run(String url, String sql) {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public static List<String> query(String url, String sql) {
    return Jdbi.create(url)
        .withHandle(handle -> handle.createQuery(sql).mapTo(String.class).list());
  }

  private String direct(String database, String role) {
    return "jdbc:postgresql://127.0.0.1:%s/%s?user=%s".formatted(port, database, role);
  }

  private static TeamDatabase start() {
    try {
      return new TeamDatabase();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
