package dev.penstock.testkit.simulation;

import dev.penstock.support.PostgresServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** A schema on the tests' PostgreSQL server. */
final class SimulationSchema implements AutoCloseable {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  private static final String TABLES =
      "SELECT relname FROM pg_class WHERE relnamespace = CAST(current_schema() AS regnamespace) AND relkind = 'r'";

  private final String schema = "simulation_" + SCHEMAS.incrementAndGet();
  private final SimulationConnectionPool connections =
      new SimulationConnectionPool(
          PostgresServer.url("postgres") + "&currentSchema=" + schema + ",pg_catalog");
  private final DataSource pool = connections.dataSource();

  SimulationSchema() {
    execute("CREATE SCHEMA " + schema);
  }

  DataSource dataSource() {
    return pool;
  }

  void execute(String sql) {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The first column of each row. */
  List<String> list(String query) {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(query);
        ResultSet rows = statement.executeQuery()) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  List<String> tables() {
    return list(TABLES);
  }

  @Override
  public void close() throws SQLException {
    execute("DROP SCHEMA " + schema + " CASCADE");
    connections.close();
  }
}
