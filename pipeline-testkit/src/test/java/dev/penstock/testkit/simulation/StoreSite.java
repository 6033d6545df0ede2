package dev.penstock.testkit.simulation;

import static java.util.stream.Collectors.joining;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.store.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;

/** A place for one store, with a clock that the simulation sets. It is emptied and used again. */
interface StoreSite extends AutoCloseable {
  ControlPlane connect(String actor);

  void setTime(long epochSecond);

  /** Makes it a place that no store has been in, as far as the library can tell. */
  void renew() throws IOException, SQLException;

  /** Leaves an empty store here. Nobody may be connected. */
  void clear() throws IOException, SQLException;

  /** Writes a backup: an export, unless the file is to be copied and there is one. */
  default void backUp(ControlPlane store, Path backup, boolean asFile) throws SQLException {
    var unused = store.maintenance().exportTo(backup);
  }

  default void restore(Path backup, boolean asFile) throws IOException, SQLException {
    clear();
    try (ControlPlane store = connect("ops")) {
      var unused = store.maintenance().importFrom(backup);
    }
  }

  @Override
  void close() throws SQLException;

  /** A store starts as a copy of an empty one's file, which is quicker than making its tables. */
  final class Sqlite implements StoreSite {
    private final Path folder;
    private final Path empty;
    private final MovableTime clock = new MovableTime();
    private Path file;
    private SimulationConnectionPool pool;
    private int files;

    Sqlite(Path folder) throws IOException, SQLException {
      this.folder = Files.createDirectories(folder);
      empty = folder.resolve("empty.db");
      file = empty;
      pool = new SimulationConnectionPool("jdbc:sqlite:" + file);
      connect("ops").close();
      renew();
    }

    @Override
    public void renew() throws IOException, SQLException {
      pool.close();
      Files.deleteIfExists(folder.resolve("store" + files + ".db"));
      file = folder.resolve("store" + ++files + ".db");
      pool = new SimulationConnectionPool("jdbc:sqlite:" + file);
    }

    @Override
    public ControlPlane connect(String actor) {
      return JdbcControlPlane.builder(pool.dataSource())
          .actor(actor)
          .clock(clock.withZone(ZoneOffset.UTC))
          .open();
    }

    @Override
    public void setTime(long epochSecond) {
      clock.now = Instant.ofEpochSecond(epochSecond);
    }

    @Override
    public void clear() throws IOException, SQLException {
      become(empty);
    }

    @Override
    public void backUp(ControlPlane store, Path backup, boolean asFile) throws SQLException {
      if (!asFile) {
        StoreSite.super.backUp(store, backup, false);
        return;
      }
      try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
          Statement statement = connection.createStatement()) {
        statement.executeUpdate("backup to \"" + backup + "\"");
      }
    }

    @Override
    public void restore(Path backup, boolean asFile) throws IOException, SQLException {
      if (asFile) {
        become(backup);
      } else {
        StoreSite.super.restore(backup, false);
      }
    }

    @Override
    public void close() throws SQLException {
      pool.close();
    }

    private void become(Path original) throws IOException, SQLException {
      pool.close();
      Files.write(file, Files.readAllBytes(original));
    }

    private static final class MovableTime implements InstantSource {
      private volatile Instant now = Instant.ofEpochSecond(RulesModel.START);

      @Override
      public Instant instant() {
        return now;
      }
    }
  }

  /** The schema's own {@code clock_timestamp()} hides the built-in one. */
  final class Postgres implements StoreSite {
    private final SimulationSchema database = new SimulationSchema();
    private final String deleteAll;

    Postgres() {
      database.execute(
          """
          CREATE SEQUENCE test_clock;
          CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql AS
            'SELECT to_timestamp(last_value) FROM test_clock'
          """);
      connect("ops").close();
      deleteAll =
          database.tables().stream()
              .filter(table -> !table.equals("pipeline_store"))
              .map(table -> "DELETE FROM " + table)
              .collect(joining("; ", "SET LOCAL session_replication_role = replica; ", ""));
    }

    @Override
    public ControlPlane connect(String actor) {
      return JdbcControlPlane.builder(database.dataSource()).actor(actor).open();
    }

    @Override
    public void setTime(long epochSecond) {
      database.execute("SELECT setval('test_clock', " + epochSecond + ")");
    }

    @Override
    public void renew() {
      database.execute(
          """
          ALTER TABLE pipeline_store RENAME TO former;
          CREATE TABLE pipeline_store (LIKE former INCLUDING ALL);
          INSERT INTO pipeline_store TABLE former;
          DROP TABLE former
          """);
    }

    @Override
    public void clear() {
      database.execute(deleteAll);
    }

    @Override
    public void close() throws SQLException {
      database.close();
    }
  }
}
