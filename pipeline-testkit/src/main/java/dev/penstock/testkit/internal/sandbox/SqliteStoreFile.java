package dev.penstock.testkit.internal.sandbox;

import dev.penstock.testkit.internal.rows.TableRowReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;

/**
 * Reads, changes, saves and restores the store's SQLite file directly, while the store stays open.
 */
public final class SqliteStoreFile {
  private static final String PUT_STATE =
      """
      INSERT INTO pipeline_checkpoint (asset, body)
      VALUES (:asset, json_object('version', '', 'state', json_object(:name, :value), 'appended', json_array()))
      ON CONFLICT (asset) DO UPDATE SET body = json_patch(body, json_object('state', json_object(:name, :value)))
      """;

  private final Path file;

  SqliteStoreFile(Path file) {
    this.file = file;
  }

  public String url() {
    return "jdbc:sqlite:" + file.toUri();
  }

  public void putState(String asset, String name, String value) {
    Jdbi.create(url())
        .useHandle(
            handle ->
                handle
                    .createUpdate(PUT_STATE)
                    .bindMap(Map.of("asset", asset, "name", name, "value", value))
                    .execute());
  }

  /** Every row, by table. */
  public Map<String, List<Map<String, String>>> contents() {
    try (Connection connection = DriverManager.getConnection(url())) {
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
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(command);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
