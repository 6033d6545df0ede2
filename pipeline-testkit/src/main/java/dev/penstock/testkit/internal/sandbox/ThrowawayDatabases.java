package dev.penstock.testkit.internal.sandbox;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.text.NameRules;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway PostgreSQL database for each connection name, made on first use. A schema would not
 * do, since a job may name its tables in full.
 */
public final class ThrowawayDatabases {
  private static final Pattern URL = Pattern.compile("(jdbc:postgresql://[^/?]+/)[^?]*(.*)");
  private static final String SAVED = "_saved";

  private final Map<String, String> byConnection = new TreeMap<>();
  private final Set<String> saved = new HashSet<>();
  private @Nullable String server;

  public synchronized void useServer(String url) {
    if (!URL.matcher(url).matches()) {
      throw PipelineException.invalid(
          "Cannot use that server: write its URL as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.");
    }
    if (!byConnection.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot change the server: the test already has a database. Call usePostgres first.");
    }
    server = url;
  }

  public synchronized DataSource get(String connection) {
    if (!byConnection.containsKey(NameRules.require("connection", connection))) {
      if (server == null) {
        server = EmbeddedPostgresServer.url(connection);
      }
      String database = "penstock_test_" + UUID.randomUUID().toString().replace("-", "");
      administer("CREATE DATABASE " + database);
      byConnection.put(connection, database);
    }
    return new NamedConnections(Map.of(), variables()).get(connection);
  }

  public synchronized List<String> connections() {
    return List.copyOf(byConnection.keySet());
  }

  /** Returns the variables by which the runtime and a command find the databases. */
  synchronized Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    byConnection.forEach(
        (connection, database) ->
            variables.put(
                "PIPELINE_CONNECTION_" + NameRules.asVariable(connection),
                URL.matcher(requireNonNull(server)).replaceFirst("$1" + database + "$2")));
    return variables;
  }

  synchronized void save() {
    for (String database : byConnection.values()) {
      administer(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s' AND backend_type = 'client backend'"
              .formatted(database),
          drop(database + SAVED),
          "CREATE DATABASE " + database + SAVED + " TEMPLATE " + database);
      saved.add(database);
    }
  }

  /** Restores each database. A database that was made after the save is left empty. */
  synchronized void restore() {
    for (String database : byConnection.values()) {
      String template = saved.contains(database) ? " TEMPLATE " + database + SAVED : "";
      administer(drop(database), "CREATE DATABASE " + database + template);
    }
  }

  synchronized void dropAll() {
    byConnection.values().forEach(database -> administer(drop(database), drop(database + SAVED)));
    byConnection.clear();
  }

  private static String drop(String database) {
    return "DROP DATABASE IF EXISTS " + database + " WITH (FORCE)";
  }

  private void administer(String... statements) {
    Map<String, String> variables = Map.of("PIPELINE_CONNECTION_SERVER", requireNonNull(server));
    try (Connection connection =
            new NamedConnections(Map.of(), variables).get("server").getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(
          "Cannot manage the test's database: %s. It takes PostgreSQL 13 or later, and a role with CREATEDB."
              .formatted(e.getMessage()),
          e);
    }
  }
}
