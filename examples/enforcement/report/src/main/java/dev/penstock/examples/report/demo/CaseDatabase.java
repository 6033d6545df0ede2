package dev.penstock.examples.report.demo;

import dev.penstock.support.PostgresServer;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The database of the application in which cases are kept, with made-up cases. */
final class CaseDatabase implements AutoCloseable {
  /**
   * Of 600 cases that are due on three days, a seventh are still open, and some of the others were
   * decided late.
   */
  private static final String CASES =
      """
      CREATE TABLE cases (id bigint PRIMARY KEY, office text NOT NULL, opened_at timestamptz NOT NULL,
        due_at timestamptz NOT NULL, decided_at timestamptz, penalty numeric(12, 2) NOT NULL);
      ALTER TABLE cases REPLICA IDENTITY FULL;
      INSERT INTO cases
      SELECT n, (ARRAY['North', 'South', 'West'])[1 + n % 3], due - interval '30 days', due,
        CASE WHEN n % 7 <> 0 THEN due + (n % 11 - 9) * interval '1 minute' END, 250 + n * 7.35
      FROM generate_series(1, 600) n,
        LATERAL (SELECT timestamptz 'DAY 00:00Z' + (n - 201) * interval '432 seconds' AS due) deadline
      """;

  /**
   * Case 203 was decided in time after all, 210 was entered by mistake, and 217 has another office
   * and penalty.
   */
  private static final String CORRECTION =
      """
      UPDATE cases SET decided_at = due_at - interval '1 hour' WHERE id = 203;
      DELETE FROM cases WHERE id = 210;
      UPDATE cases SET office = 'West', penalty = 5000 WHERE id = 217
      """;

  private static final String REPORT =
      """
      SELECT format('"%s",%s,%s', office, count(*), sum(penalty)) FROM cases
      WHERE (due_at AT TIME ZONE 'UTC')::date = 'DAY' AND coalesce(decided_at, 'infinity') > due_at
      GROUP BY office ORDER BY office
      """;

  private final EmbeddedPostgres server;
  private final LocalDate day;

  /** Starts a server on the loopback interface, whose cases are due around that day. */
  CaseDatabase(LocalDate day) throws IOException, SQLException {
    this.day = day;
    server =
        PostgresServer.builder()
            .setServerConfig("wal_level", "logical")
            .setServerConfig("max_wal_senders", "4")
            .start();
    execute(CASES);
  }

  String url() {
    return "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/postgres?user=postgres";
  }

  /**
   * Corrects three of the day's cases, and returns a place in the log before which they were not
   * committed.
   */
  String correct() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(CORRECTION);
      String lsn = query("SELECT pg_current_wal_insert_lsn()").get(0);
      connection.commit();
      return lsn;
    }
  }

  /** The lines that the day's report must have, by a plain query. */
  List<String> report() throws SQLException {
    return query(REPORT);
  }

  /** Whether a place in the log lies after another, and has been written by now. */
  boolean isWritten(String after, String lsn) throws SQLException {
    return query(
            "SELECT '%s' > '%s'::pg_lsn AND '%1$s' <= pg_current_wal_lsn()".formatted(lsn, after))
        .equals(List.of("t"));
  }

  private List<String> query(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql.replace("DAY", day.toString()))) {
      List<String> found = new ArrayList<>();
      while (rows.next()) {
        found.add(rows.getString(1));
      }
      return found;
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.execute(sql.replace("DAY", day.toString()));
    }
  }
}
