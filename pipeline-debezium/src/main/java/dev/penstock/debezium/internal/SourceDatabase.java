package dev.penstock.debezium.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.jdbc.PostgresUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The database whose changes a stream reads, and the failures that it causes. */
final class SourceDatabase {
  /**
   * Lost connections, a server that is full or shutting down, timeouts, conflicts, and a slot that
   * is still in use.
   */
  private static final Pattern PASSING = Pattern.compile("(08|40|53|57)...|55006|55P03");

  private static final int TIMEOUT_SECONDS = 60;

  /** The forms of text that Debezium reads correctly, whatever the database has as its defaults. */
  private static final String TEXT_FORMATS =
      "-c bytea_output=hex -c intervalstyle=postgres -c extra_float_digits=3";

  private final String pipelineId;
  private final PostgresUrl url;
  private final Properties parsed;

  /** Work on a connection. */
  interface SqlWork<T> {
    T run(Connection connection) throws SQLException;
  }

  /** Reads one row of a result. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  SourceDatabase(String pipelineId, NamedConnections connections, String name) {
    this.pipelineId = pipelineId;
    Supplier<PipelineException> unusable =
        () ->
            PipelineException.invalid(
                "Cannot read changes on the connection '%s': that needs the address of one server. Set %s to jdbc:postgresql://HOST:PORT/DATABASE?user=NAME."
                    .formatted(name, NamedConnections.variable(name)));
    url =
        connections
            .postgresUrl(name)
            .filter(it -> !it.address().contains(","))
            .orElseThrow(unusable);
    parsed =
        Optional.ofNullable(org.postgresql.Driver.parseURL(url.address(), url.properties()))
            .orElseThrow(unusable);
    parsed.put("options", (parsed.getProperty("options", "") + " " + TEXT_FORMATS).strip());
  }

  /**
   * The driver's settings, with the address under {@code PGHOST}, {@code PGPORT} and {@code
   * PGDBNAME}.
   */
  Properties settings() {
    return (Properties) parsed.clone();
  }

  /** A session in which cells arrive as text, as they do from the log. */
  Connection connect() throws SQLException {
    Properties settings = (Properties) url.properties().clone();
    settings.put("binaryTransfer", "false");
    settings.putIfAbsent("tcpKeepAlive", "true");
    settings.put("options", parsed.getProperty("options"));
    settings.putIfAbsent("socketTimeout", Integer.toString(2 * TIMEOUT_SECONDS));
    Connection connection =
        requireNonNull(new org.postgresql.Driver().connect(url.address(), settings));
    try {
      // Without row security a policy causes an error, and does not hide rows from the snapshot.
      execute(
          connection,
          "SET row_security = off; SET synchronous_commit = local; SET default_transaction_isolation = 'read committed'; SET statement_timeout = '"
              + TIMEOUT_SECONDS
              + "s'");
      return connection;
    } catch (SQLException e) {
      close(connection);
      throw e;
    }
  }

  <T> T call(SqlWork<T> work) {
    try (Connection connection = connect()) {
      return work.run(connection);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** Only PostgreSQL's own first line is quoted, since other messages may hold cells. */
  JobFailure failure(Throwable fault) {
    Optional<SQLException> sql = CauseChain.first(fault, SQLException.class);
    String state = sql.map(SQLException::getSQLState).orElse("");
    FailureClass kind = classOf(state);
    String cause =
        sql.filter(any -> !state.startsWith("22"))
            .flatMap(e -> String.valueOf(e.getMessage()).lines().findFirst())
            .orElseGet(() -> "Debezium threw " + rootOf(fault).getClass().getName());
    return new JobFailure(
        kind,
        "Cannot read changes for %s from %s: %s. %s"
            .formatted(
                pipelineId,
                url.address(),
                cause.replaceFirst("\\.$", ""),
                kind.isRetryable()
                    ? "No change is lost while its replication slot exists."
                    : sql.isPresent()
                        ? "Mend that, and launch the stream again."
                        : rootOf(fault) instanceof LinkageError
                            ? "Use org.apache.kafka:kafka-clients in the version of the connect-runtime jar that Debezium brings."
                            : "To see more, which may show cells, set the logger io.debezium to ERROR and the system property "
                                + DebeziumCapture.MAY_LOG
                                + " to true."));
  }

  /** A setting of the database has to change. */
  JobFailure refusal(List<String> problems) {
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot read changes for " + pipelineId + ": " + String.join(" Also, ", problems));
  }

  /** The stream cannot go on from its position without missing changes. */
  JobFailure gap(String cause) {
    return new JobFailure(
        FailureClass.CONFIG_OR_BUG,
        "Cannot go on with %s: %s. Take a new snapshot with 'pipeline streams reset %1$s --to earliest --reason TEXT'. "
            .formatted(pipelineId, cause));
  }

  static <T> List<T> query(Connection connection, String sql, RowReader<T> reader, Object... values)
      throws SQLException {
    try (PreparedStatement select = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        select.setObject(i + 1, values[i]);
      }
      List<T> found = new ArrayList<>();
      try (ResultSet rows = select.executeQuery()) {
        while (rows.next()) {
          found.add(reader.read(rows));
        }
      }
      return found;
    }
  }

  /** Runs a query for its effect. */
  static void perform(Connection connection, String sql, Object... values) throws SQLException {
    List<Boolean> unused = query(connection, sql, row -> true, values);
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  static void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // The session holds nothing that is still needed.
    }
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static Throwable rootOf(Throwable fault) {
    return Stream.iterate(fault, Objects::nonNull, Throwable::getCause)
        .limit(50)
        .reduce((outer, inner) -> inner)
        .orElse(fault);
  }

  static FailureClass classOf(String state) {
    return PASSING.matcher(state).matches()
        ? FailureClass.TRANSIENT
        : state.startsWith("28") || state.equals("42501")
            ? FailureClass.AUTH
            : FailureClass.CONFIG_OR_BUG;
  }
}
