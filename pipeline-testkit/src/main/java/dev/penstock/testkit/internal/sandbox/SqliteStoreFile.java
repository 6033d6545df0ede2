package dev.penstock.testkit.internal.sandbox;

import dev.penstock.testkit.internal.rows.TableRowReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * Reads, changes, saves and restores the store's SQLite file directly, while the store stays open.
 */
public final class SqliteStoreFile {
  private static final String PUT_STATE =
      """
      INSERT INTO pipeline_checkpoint (asset, body)
      VALUES (?, json_object('version', '', 'state', json_object(?2, ?3), 'appended', json_array()))
      ON CONFLICT (asset) DO UPDATE SET body = json_patch(body, json_object('state', json_object(?2, ?3)))
      """;

  private final Path file;

  SqliteStoreFile(Path file) {
    this.file = file;
  }

  String url() {
    return "jdbc:sqlite:" + file.toUri();
  }

  public void putState(String asset, String name, String value) {
    try (Connection connection = connect();
        PreparedStatement statement = connection.prepareStatement(PUT_STATE)) {
      statement.setString(1, asset);
      statement.setString(2, name);
      statement.setString(3, value);
      statement.executeUpdate();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Every row, by table. */
  public Map<String, List<Map<String, String>>> contents() {
    try (Connection connection = connect()) {
      return TableRowReader.ofEach(
          connection, "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY 1");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  void save() {
    execute("backup to \"" + file + ".saved\"");
  }

  void restore() {
    execute("restore from \"" + file + ".saved\"");
  }

  private void execute(String command) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(command);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection(url());
  }
}
