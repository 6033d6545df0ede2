package dev.penstock.testkit.internal.rows;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Reads rows from a database as text. A null is left out of its row. */
public final class TableRowReader {
  private TableRowReader() {}

  public static List<Map<String, String>> of(Connection connection, String query)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(query) ? read(statement.getResultSet()) : List.of();
    }
  }

  public static List<Map<String, String>> of(DataSource database, String query) {
    try (Connection connection = connect(database)) {
      return of(connection, query);
    } catch (SQLException e) {
      throw new IllegalStateException("Cannot run " + query + ": " + e.getMessage(), e);
    }
  }

  /** The rows of each table that a query names. */
  public static Map<String, List<Map<String, String>>> ofEach(Connection connection, String names)
      throws SQLException {
    Map<String, List<Map<String, String>>> tables = new TreeMap<>();
    for (Map<String, String> row : of(connection, names)) {
      String table = requireNonNull(row.get("name"));
      tables.put(table, of(connection, "SELECT * FROM " + table));
    }
    return tables;
  }

  /** The rows of each table in a PostgreSQL database, except the sink's own tables. */
  public static Map<String, List<Map<String, String>>> ofEach(DataSource database) {
    try (Connection connection = connect(database)) {
      return ofEach(
          connection,
          """
          SELECT CAST(CAST(format('%I.%I', schemaname, tablename) AS regclass) AS text) AS name
          FROM pg_tables
          WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
            AND schemaname !~ '^pg_temp'
            AND tablename !~ '^pipeline_(marker$|staged$|owner$|stage_|sealed_|sentinel_|deletions_|deleted_)'
          """);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The driver would otherwise spell times in this machine's zone. */
  private static Connection connect(DataSource database) throws SQLException {
    Connection connection = database.getConnection();
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE 'UTC'");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private static List<Map<String, String>> read(ResultSet results) throws SQLException {
    List<Map<String, String>> rows = new ArrayList<>();
    ResultSetMetaData columns = results.getMetaData();
    while (results.next()) {
      Map<String, String> row = new LinkedHashMap<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        String value =
            columns.getColumnType(i) == Types.BLOB
                ? hex(results.getBytes(i))
                : results.getString(i);
        if (value != null) {
          row.put(columns.getColumnLabel(i), value);
        }
      }
      rows.add(row);
    }
    return rows;
  }

  private static @Nullable String hex(byte @Nullable [] bytes) {
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }
}
