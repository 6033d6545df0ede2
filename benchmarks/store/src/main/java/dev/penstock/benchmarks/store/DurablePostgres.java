package dev.penstock.benchmarks.store;

import dev.penstock.support.PostgresServer;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;

/** One PostgreSQL on loopback, with its default settings: every commit is synced to disk. */
final class DurablePostgres implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final Path folder;
  private final EmbeddedPostgres server;

  /**
   * The data is under target, since the temporary folder may be in memory, where a sync is free.
   */
  DurablePostgres() throws IOException {
    folder =
        Files.createTempDirectory(Files.createDirectories(Path.of("target")), "benchmark-")
            .toAbsolutePath();
    server =
        PostgresServer.builder()
            .setDataDirectory(folder.resolve("postgres"))
            .setServerConfig("fsync", "on")
            .setServerConfig("synchronous_commit", "on")
            .start();
  }

  Path folder() {
    return folder;
  }

  /** Returns the URL of a new, empty database. */
  String create(String name) throws SQLException {
    execute(url("postgres"), "CREATE DATABASE " + name);
    return url(name);
  }

  /** Its version, and the settings that make a commit durable, as it reports them. */
  String describe() throws SQLException {
    return value(
        url("postgres"),
        "SELECT format('PostgreSQL %s, fsync %s, synchronous_commit %s', current_setting('server_version'), current_setting('fsync'), current_setting('synchronous_commit'))");
  }

  /** What the server's processes, those that are alive, have used so far. */
  double cpuMillis() throws IOException {
    long pid = Long.parseLong(Files.readAllLines(folder.resolve("postgres/postmaster.pid")).get(0));
    return ProcessHandle.of(pid)
        .orElseThrow()
        .children()
        .mapToDouble(DurablePostgres::cpuMillis)
        .sum();
  }

  static double cpuMillis(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e6;
  }

  static void execute(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  static String value(String url, String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return rows.next() ? rows.getString(1) : "";
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    try (Stream<Path> all = Files.walk(folder)) {
      all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    }
  }

  private String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + server.getPort() + "/" + database + "?user=postgres";
  }
}
