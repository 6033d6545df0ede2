package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.controlplane.internal.jdbc.db.ConnectionPool.ConnectionSource;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.PoolerGuard;
import dev.penstock.runtime.internal.jdbc.PostgresUrl;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;

/** Opens a store's database from a JDBC URL or from a job's own {@link DataSource}. */
public final class DatabaseOpener {
  private DatabaseOpener() {}

  public static boolean accepts(String url) {
    return url.startsWith(SqliteDialect.PREFIX) || url.startsWith(PostgresUrl.PREFIX);
  }

  public static StoreDatabase at(
      String url, Optional<String> password, Optional<Clock> clock, String actor) {
    if (url.startsWith(SqliteDialect.PREFIX)) {
      Path file = SqliteDialect.file(url);
      SqliteLibrary.requireRoom(SqliteDialect.cannotOpen(file));
      Driver driver = driver("org.sqlite.JDBC", "org.xerial:sqlite-jdbc");
      ConnectionSource source =
          () -> {
            try {
              return prepared(driver.connect(url, new Properties()));
            } catch (SQLException e) {
              throw SqliteDialect.withCause(e, file);
            }
          };
      return StoreDatabase.of(file.toString(), sqlite(clock), source, false, actor);
    }
    if (!accepts(url)) {
      throw url.matches("(?is)https?://.*")
          ? PipelineException.invalid(
              "Cannot open a server's URL as a database. Give jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.")
          : StoreProvider.unknownUrl();
    }
    PostgresUrl parsed = PostgresUrl.parse(url, password).orElseThrow(DatabaseOpener::malformed);
    parsed.properties().putIfAbsent("socketTimeout", "60");
    Driver driver = driver("org.postgresql.Driver", "org.postgresql:postgresql");
    PoolerGuard guard = new PoolerGuard();
    ConnectionSource source =
        () -> {
          if (!driver.acceptsURL(parsed.address())) {
            throw malformed();
          }
          return guard.connect(driver, parsed);
        };
    return StoreDatabase.of(parsed.address(), postgres(clock), source, false, actor);
  }

  /** PostgreSQL refuses a mistyped name by itself, where SQLite would make the file. */
  public static void requireExisting(String url) {
    if (url.startsWith(SqliteDialect.PREFIX)) {
      SqliteDialect.requireExisting(url);
    }
  }

  public static StoreDatabase behind(DataSource dataSource, Optional<Clock> clock, String actor) {
    String name = "behind its DataSource";
    String product;
    PoolerGuard guard = new PoolerGuard();
    try (Connection connection = guard.borrow(dataSource)) {
      product = connection.getMetaData().getDatabaseProductName();
    } catch (SQLException e) {
      throw new PostgresDialect().explain("Cannot open the store " + name + ": ", e);
    }
    return switch (product) {
      case "SQLite" ->
          StoreDatabase.of(
              name, sqlite(clock), () -> prepared(dataSource.getConnection()), true, actor);
      case "PostgreSQL" ->
          StoreDatabase.of(name, postgres(clock), () -> guard.borrow(dataSource), true, actor);
      default ->
          throw PipelineException.invalid(
              "Cannot keep a store in " + product + ". Use PostgreSQL or SQLite.");
    };
  }

  /** Loads a driver by name, since DriverManager misses those in a job's own class loader. */
  private static Driver driver(String className, String artifact) {
    for (ClassLoader loader :
        List.of(ServiceLookup.classLoader(), StoreDatabase.class.getClassLoader())) {
      try {
        return Class.forName(className, true, loader)
            .asSubclass(Driver.class)
            .getConstructor()
            .newInstance();
      } catch (ReflectiveOperationException e) {
        // The next loader may have it.
      }
    }
    throw PipelineException.invalid(
        "Cannot open the store: its JDBC driver is not on the classpath. Add " + artifact + ".");
  }

  private static Connection prepared(Connection connection) throws SQLException {
    try {
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(true);
      SqliteDialect.prepare(connection);
      connection.setAutoCommit(autoCommit);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private static PipelineException malformed() {
    return PipelineException.invalid(
        "Cannot open the store: its URL is malformed. Write it as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME, and put the password in PIPELINE_STORE_PASSWORD.");
  }

  private static StoreDialect sqlite(Optional<Clock> clock) {
    return new SqliteDialect(clock.orElseGet(Clock::systemUTC));
  }

  private static StoreDialect postgres(Optional<Clock> clock) {
    if (clock.isPresent()) {
      throw PipelineException.invalid(
          "Cannot give a PostgreSQL store a clock: leases are judged on the server's. Leave it out.");
    }
    return new PostgresDialect();
  }
}
