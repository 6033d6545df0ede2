package dev.penstock.runtime.internal.jdbc;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The databases and Kafka clusters that names stand for on this worker. */
public final class NamedConnections {
  private final Map<String, DataSource> given;
  private final Map<String, String> environment;
  private final Map<String, String> urls = new ConcurrentHashMap<>();
  private final Map<String, Driver> drivers = new ConcurrentHashMap<>();
  private final Map<String, PoolerGuard> guards = new ConcurrentHashMap<>();

  /** The given data sources come before those in {@code PIPELINE_CONNECTION_} variables. */
  public NamedConnections(Map<String, DataSource> given, Map<String, String> environment) {
    this.given = Map.copyOf(given);
    this.environment = environment;
  }

  /** The worker's variables, in which connections are looked up. */
  public Map<String, String> environment() {
    return environment;
  }

  public boolean has(String name) {
    return given.containsKey(name) || !environment.getOrDefault(variable(name), "").isBlank();
  }

  /**
   * Returns the data source for a name, without connecting to it.
   *
   * @throws PipelineException if the name is not set up, or its URL has no driver
   */
  public DataSource get(String name) {
    DataSource known = given.get(name);
    if (known != null) {
      return new SimpleDataSource(() -> guard(name).borrow(known));
    }
    String variable = variable(name);
    String cannot = "Cannot use the connection '" + name + "': ";
    String url = environment.getOrDefault(variable, "");
    if (url.isBlank()) {
      throw PipelineException.invalid(
          "%sit is not set up here. Set %s to its JDBC URL, and %2$s_PASSWORD if it needs one."
              .formatted(cannot, variable));
    }
    PipelineException malformed =
        PipelineException.invalid(
            "%s%s is malformed. Write it as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME."
                .formatted(cannot, variable));
    Optional<String> password = password(variable + "_PASSWORD", cannot);
    if (url.startsWith(PostgresUrl.PREFIX)) {
      PostgresUrl parsed = PostgresUrl.parse(url, password).orElseThrow(() -> malformed);
      Driver driver = drivers.computeIfAbsent(name, unused -> driver(parsed.address(), cannot));
      return new SimpleDataSource(() -> guard(name).connect(driver, parsed));
    }
    if (!url.startsWith("jdbc:")) {
      throw malformed;
    }
    Properties properties = new Properties();
    password.ifPresent(secret -> properties.put("password", secret));
    Driver driver = drivers.computeIfAbsent(name, unused -> driver(url, cannot));
    return new SimpleDataSource(() -> driver.connect(url, properties));
  }

  /**
   * Returns the Kafka cluster that a name stands for, without connecting to it.
   *
   * @throws PipelineException if the name is not set up as one
   */
  public KafkaAddress kafka(String name) {
    String variable = variable(name);
    String text = environment.getOrDefault(variable, "");
    return KafkaAddress.parse(variable, text)
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot use the connection '%s' for a topic: %s. Set %s to kafka://HOST:PORT, with commas between several brokers."
                        .formatted(
                            name,
                            text.isBlank() ? "it is not set up here" : "it is not a Kafka address",
                            variable)));
  }

  /**
   * The URL and the password of a connection, for a library that connects by itself. Empty unless a
   * variable gives a PostgreSQL URL.
   */
  public Optional<PostgresUrl> postgresUrl(String name) {
    String variable = variable(name);
    return PostgresUrl.parse(
        environment.getOrDefault(variable, ""),
        password(variable + "_PASSWORD", "Cannot use the connection '" + name + "': "));
  }

  /** What lineage calls a table. A pool is asked for its URL once, and may fail to answer. */
  public DatasetName dataset(String name, String table) {
    DataSource known = given.get(name);
    String url =
        known == null
            ? environment.get(variable(name))
            : urls.computeIfAbsent(name, unused -> url(known));
    return url == null
        ? new DatasetName(DatasetName.OURS, name + "." + table)
        : DatasetName.ofTable(url, table);
  }

  private PoolerGuard guard(String name) {
    return guards.computeIfAbsent(name, unused -> new PoolerGuard());
  }

  private static @Nullable String url(DataSource database) {
    try (Connection connection = database.getConnection()) {
      return connection.getMetaData().getURL();
    } catch (SQLException | RuntimeException e) {
      return null;
    }
  }

  /** The variable that sets a connection up. */
  public static String variable(String name) {
    return "PIPELINE_CONNECTION_" + NameRules.asVariable(NameRules.require("connection", name));
  }

  private Optional<String> password(String variable, String cannot) {
    String direct = environment.getOrDefault(variable, "");
    String file = environment.getOrDefault(variable + "_FILE", "");
    if (!direct.isEmpty() || file.isEmpty()) {
      return Optional.of(direct).filter(text -> !text.isEmpty());
    }
    try {
      return TextFile.read(Path.of(file)).lines().findFirst();
    } catch (IOException e) {
      // Someone may have put the password itself where its file's name goes.
      throw PipelineException.invalid(
          cannot + "the file that " + variable + "_FILE names cannot be read.");
    }
  }

  // DriverManager would quote the URL, and misses drivers in a job's own class loader.
  private static Driver driver(String url, String cannot) {
    for (Driver driver : ServiceLookup.load(Driver.class)) {
      try {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      } catch (SQLException e) {
        // Another driver may take it.
      }
    }
    throw PipelineException.invalid(
        cannot
            + "no JDBC driver on the classpath takes its URL. Add one, such as org.postgresql:postgresql.");
  }
}
