package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A private DuckDB that reads only the files it is given, and never the network. */
final class DuckDbSession implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DuckDbSession.class);

  /** DuckDB's memory lies outside the heap, and with no limit it takes most of the machine's. */
  private static final String MEMORY = "1GB";

  private final Path scratch;
  private final QueryRunner database;

  private DuckDbSession(Path scratch, Connection connection) {
    this.scratch = scratch;
    database = new QueryRunner(connection, EngineDialect.DUCKDB);
  }

  /** Opens a session. The {@code purpose}, such as "Parquet", is for messages. */
  static DuckDbSession open(String purpose, List<Path> files)
      throws SQLException, UnreadableDataException {
    Path scratch;
    try {
      Class.forName("org.duckdb.DuckDBDriver", false, DuckDbSession.class.getClassLoader());
      scratch = Files.createTempDirectory("pipeline-sql-");
    } catch (ClassNotFoundException e) {
      throw new UnreadableDataException(
          purpose + " needs DuckDB; add org.duckdb:duckdb_jdbc to the class path");
    } catch (IOException e) {
      throw new UnreadableDataException("DuckDB has no temporary folder: " + IoErrors.describe(e));
    }
    DuckDbSession duck = null;
    try {
      duck = new DuckDbSession(scratch, DriverLoader.connect());
      duck.confine(files);
      return duck;
    } catch (LinkageError e) {
      delete(scratch);
      throw new UnreadableDataException(
          "DuckDB cannot be loaded here ("
              + e.getClass().getSimpleName()
              + "); it needs a temporary folder that it may run code from");
    } catch (SQLException e) {
      if (duck != null) {
        duck.database.connection().close();
      }
      delete(scratch);
      throw e;
    }
  }

  QueryRunner database() {
    return database;
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = database.connection().createStatement()) {
      statement.execute(sql);
    }
  }

  /** The files as a list for {@code read_parquet}, which takes each name as a pattern. */
  static String patterns(List<Path> files) {
    return literals(
        files.stream().map(file -> pattern(file.toAbsolutePath().normalize().toString())));
  }

  @Override
  public void close() {
    try {
      database.connection().close();
    } catch (SQLException e) {
      LOG.warn("Cannot close DuckDB: {}.", SqlErrors.describe(e));
    }
    delete(scratch);
  }

  private void confine(List<Path> files) throws SQLException {
    Stream<String> allowed =
        files.stream()
            .map(file -> file.toAbsolutePath().normalize().toString())
            .flatMap(name -> Stream.of(name, pattern(name)));
    execute("SET temp_directory = " + EngineDialect.DUCKDB.text(scratch.toString()).orElseThrow());
    execute("SET TimeZone = 'UTC'");
    execute("SET allowed_paths = " + literals(allowed));
    execute("SET enable_external_access = false");
    execute("SET lock_configuration = true");
  }

  private static String pattern(String name) {
    return name.replaceAll("[*?\\[]", "[$0]");
  }

  private static String literals(Stream<String> texts) {
    return texts
        .distinct()
        .flatMap(text -> EngineDialect.DUCKDB.text(text).stream())
        .collect(joining(", ", "[", "]"));
  }

  private static void delete(Path scratch) {
    try (Stream<Path> paths = Files.walk(scratch)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      LOG.warn("Cannot delete a temporary folder: {}.", IoErrors.describe(e));
    }
  }

  /** A class of its own, so that the outer class loads without DuckDB on the classpath. */
  private static final class DriverLoader {
    static Connection connect() throws SQLException {
      Properties settings = new Properties();
      settings.put("memory_limit", MEMORY);
      settings.put("jdbc_stream_results", "true");
      settings.put("autoinstall_known_extensions", "false");
      settings.put("autoload_known_extensions", "false");
      return new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }
  }
}
