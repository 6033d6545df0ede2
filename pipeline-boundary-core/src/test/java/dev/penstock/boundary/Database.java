package dev.penstock.boundary;

import dev.penstock.support.FaultyProxy;
import dev.penstock.support.PostgresServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import org.postgresql.ds.PGSimpleDataSource;

/** A new PostgreSQL database with a table of orders, behind a proxy. */
final class Database implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final FaultyProxy proxy = new FaultyProxy(PostgresServer.port());
  final String name = "boundary_" + COUNT.incrementAndGet();

  Database() {
    PostgresServer.execute("postgres", "CREATE DATABASE " + name);
    PostgresServer.execute(
        name, "CREATE TABLE orders (id int, code text CONSTRAINT one_code UNIQUE)");
  }

  /** The proxy looks for a statement's text, which encryption or a prepared name would hide. */
  PGSimpleDataSource source() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl("jdbc:postgresql://127.0.0.1:%s/%s".formatted(proxy.port(), name));
    source.setUser("postgres");
    source.setSslMode("disable");
    source.setPrepareThreshold(0);
    return source;
  }

  long rows() throws SQLException {
    try (Connection connection = DriverManager.getConnection(PostgresServer.url(name))) {
      return count(connection);
    }
  }

  static long count(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT count(*) FROM orders")) {
      rows.next();
      return rows.getLong(1);
    }
  }

  static long execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      return statement.getUpdateCount();
    }
  }

  @Override
  public void close() throws IOException {
    proxy.close();
  }
}
