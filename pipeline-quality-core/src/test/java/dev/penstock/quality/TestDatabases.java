package dev.penstock.quality;

import static java.util.stream.Collectors.joining;

import dev.penstock.support.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** Real tables and Parquet files for tests. */
public final class TestDatabases {
  private static final AtomicInteger TABLES = new AtomicInteger();

  private TestDatabases() {}

  static DataSource postgres() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(PostgresServer.url("postgres"));
    return source;
  }

  /** The name of a new PostgreSQL table that holds what a query selects. */
  static String table(String query) {
    String name = "checked_" + TABLES.incrementAndGet();
    PostgresServer.execute("postgres", "CREATE UNLOGGED TABLE " + name + " AS " + query);
    return name;
  }

  public static Path parquet(Path file, String query) throws SQLException {
    return parquet(file, query, "");
  }

  /** The {@code options} are those of DuckDB's COPY, each after a comma. */
  public static Path parquet(Path file, String query, String options) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute(
          "COPY ("
              + query
              + ") TO '"
              + file.toString().replace("'", "''")
              + "' (FORMAT parquet"
              + options
              + ")");
    }
    return file;
  }

  /** A query for the rows that both databases understand. */
  static String select(List<SampleRow> rows) {
    String values =
        (rows.isEmpty() ? SampleRow.with("text", "unused") : rows)
            .stream()
                .map(
                    row ->
                        IntStream.range(0, SampleRow.NAMES.size())
                            .mapToObj(i -> literal(row.values().get(i), SampleRow.SQL_TYPES.get(i)))
                            .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
    return "SELECT * FROM (VALUES %s) AS v (\"%s\") LIMIT %s"
        .formatted(values, String.join("\", \"", SampleRow.NAMES), rows.size());
  }

  private static String literal(Object value, String type) {
    return "CAST("
        + (value == null ? "NULL" : "'" + value.toString().replace("'", "''") + "'")
        + " AS "
        + type
        + ")";
  }
}
