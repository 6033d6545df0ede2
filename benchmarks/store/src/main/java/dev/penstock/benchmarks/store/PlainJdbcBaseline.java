package dev.penstock.benchmarks.store;

import com.zaxxer.hikari.HikariDataSource;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;

/**
 * The same records by hand, in two transactions of plain JDBC: no lease, no policy, no reading
 * back.
 */
final class PlainJdbcBaseline implements RunRecorder {
  private static final String TABLES =
      """
      CREATE TABLE run (id uuid PRIMARY KEY, run_key bigint UNIQUE, status text, ended_at timestamptz);
      CREATE TABLE result (run_id uuid PRIMARY KEY, body text);
      CREATE TABLE slot (run_key bigint PRIMARY KEY, run_id uuid);
      CREATE TABLE audit (id bigserial PRIMARY KEY, run_id uuid, action text);
      CREATE TABLE outbox (id bigserial PRIMARY KEY, run_id uuid, action text)
      """;
  private static final List<String> OPEN =
      List.of(
          "INSERT INTO run (id, run_key, status) VALUES (?, ?, 'RUNNING')",
          "INSERT INTO audit (run_id, action) VALUES (?, 'started')",
          "INSERT INTO outbox (run_id, action) VALUES (?, 'started')");
  private static final List<String> END =
      List.of(
          "UPDATE run SET status = 'SUCCEEDED', ended_at = now() WHERE id = ? AND status = 'RUNNING'",
          "INSERT INTO result (run_id, body) VALUES (?, 'passed')",
          "INSERT INTO slot (run_id, run_key) VALUES (?, ?)",
          "INSERT INTO audit (run_id, action) VALUES (?, 'published')",
          "INSERT INTO outbox (run_id, action) VALUES (?, 'published')");

  private final HikariDataSource pool = new HikariDataSource();

  PlainJdbcBaseline(String url) throws SQLException {
    DurablePostgres.execute(url, TABLES);
    pool.setJdbcUrl(url);
    pool.setAutoCommit(false);
  }

  @Override
  public boolean launch(int thread, long key) throws SQLException {
    UUID id = UUID.fromString(UniqueIds.next());
    return commit(OPEN, id, key) + commit(END, id, key) == OPEN.size() + END.size();
  }

  @Override
  public void close() {
    pool.close();
  }

  private int commit(List<String> statements, UUID id, long key) throws SQLException {
    int rows = 0;
    try (Connection connection = pool.getConnection()) {
      for (String sql : statements) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
          statement.setObject(1, id);
          if (sql.contains("?, ?")) {
            statement.setLong(2, key);
          }
          rows += statement.executeUpdate();
        }
      }
      connection.commit();
    }
    return rows;
  }
}
