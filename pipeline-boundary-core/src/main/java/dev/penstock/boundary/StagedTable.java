package dev.penstock.boundary;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.publish.OutputServices;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds rows to the staging table of an output, each of them once, whatever happens to the
 * connection. {@link JdbiStaging} does the same for SQL of the job's own. A job may as well write
 * to {@link RunOutput#table()} with any other tool.
 */
public final class StagedTable {
  private static final int ROWS_PER_BATCH = 1_000;

  /** Tells the table sink that it has been given the columns of this transaction's rows. */
  private static final String NAMED_WRITE = "SET LOCAL penstock.columns_named = 'yes'";

  private final JdbcBoundary database;
  private final OutputServices output;
  private final List<String> columns;

  private StagedTable(JdbcBoundary database, OutputServices output, List<String> columns) {
    this.database = database;
    this.output = output;
    this.columns = columns;
  }

  /**
   * For rows with these columns, spelt as the table has them; a new row gets the defaults of any
   * others. A merge changes only these columns in an existing row, or those that the definition
   * lists under {@code columns}.
   *
   * @throws PipelineException if the output is no table
   */
  public static StagedTable of(Run run, String asset, String... columns) {
    if (columns.length == 0) {
      throw PipelineException.invalid("Cannot stage rows for " + asset + ": name their columns.");
    }
    OutputServices output = RunServices.of(run).output(asset);
    String unused = output.table();
    // A job cannot set this budget, so only the run's timeout limits a large insert.
    Boundary boundary =
        Boundary.builder("staging").budget(Boundary.Builder.LONGEST).build().in(run).unrecorded();
    return new StagedTable(
        JdbcBoundary.of(boundary, output.dataSource()), output, List.of(columns));
  }

  /**
   * Adds the rows in one transaction, so give it thousands at a time. A value is null, a type that
   * the driver knows, an {@link Instant}, or text for the database to convert. Thread-safe.
   *
   * @throws BoundaryFailure if the rows were refused, or it cannot be told whether they were added
   */
  public void insert(List<? extends List<? extends @Nullable Object>> rows) {
    requireWidth("rows", rows, columns);
    if (!rows.isEmpty()) {
      announceColumns();
    }
    add(table() + " (" + columnList() + ")", columns.size(), rows);
  }

  /**
   * Has a merge delete the rows with these keys. Each list holds the values of the output's {@code
   * keys} in their order, and then the deletion's version if the output has a {@code
   * version_column}. Otherwise it is like {@link #insert}.
   *
   * @throws PipelineException if the output's mode is not {@code merge}
   */
  public void delete(List<? extends List<? extends @Nullable Object>> keys) {
    String table = output.deletionsTable();
    OutputSpec.TableSpec spec = output.spec().table().orElseThrow();
    List<String> names =
        Stream.concat(spec.keys().stream().distinct(), spec.versionColumn().stream()).toList();
    requireWidth("deletions", keys, names);
    add(table, names.size(), keys);
  }

  /** Tells a merge's sink which columns the rows that follow will have. */
  void announceColumns() {
    output.nameColumns(columns);
  }

  String table() {
    return output.table();
  }

  /** The quoted names of the columns, with commas between them. */
  String columnList() {
    return columns.stream()
        .map(name -> '"' + name.replace("\"", "\"\"") + '"')
        .collect(joining(", "));
  }

  /**
   * Commits the work exactly once. If a commit gets no answer, the database is asked how it ended.
   */
  void commitOnce(JdbcBoundary.Work<?> work) {
    AtomicLong transaction = new AtomicLong();
    AtomicBoolean finished = new AtomicBoolean();
    database.write(
        connection -> {
          finished.set(false);
          transaction.set(transactionId(connection));
          try (Statement setting = connection.createStatement()) {
            setting.execute(NAMED_WRITE);
          }
          work.run(connection);
          if (transactionId(connection) != transaction.get()) {
            throw endedByWork();
          }
          finished.set(true);
          return true;
        },
        connection ->
            switch (ask(connection, "SELECT txid_status(" + transaction.get() + ")")) {
              case "committed" -> {
                if (!finished.get()) {
                  throw endedByWork();
                }
                yield Optional.of(true);
              }
              case "aborted" -> Optional.empty();
              default ->
                  throw new JobFailure(FailureClass.TRANSIENT, "The insert is still in progress.");
            });
  }

  private static long transactionId(Connection connection) throws SQLException {
    return Long.parseLong(ask(connection, "SELECT txid_current()"));
  }

  private static PipelineException endedByWork() {
    return PipelineException.invalid(
        "Cannot stage the rows just once: the work ended its transaction. Do not commit or roll back.");
  }

  private static void requireWidth(String what, List<? extends List<?>> rows, List<String> names) {
    if (rows.stream().anyMatch(row -> row.size() != names.size())) {
      throw PipelineException.invalid(
          "Cannot stage the %s: each must have %s values, for %s."
              .formatted(what, names.size(), String.join(", ", names)));
    }
  }

  private void add(String into, int width, List<? extends List<? extends @Nullable Object>> rows) {
    String insert =
        "INSERT INTO %s VALUES (%s)"
            .formatted(into, String.join(", ", Collections.nCopies(width, "?")));
    commitOnce(
        connection -> {
          send(connection, insert, rows);
          return true;
        });
  }

  private static void send(
      Connection connection, String insert, List<? extends List<? extends @Nullable Object>> rows)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(insert)) {
      int pending = 0;
      for (List<? extends @Nullable Object> row : rows) {
        for (int i = 0; i < row.size(); i++) {
          bind(statement, i + 1, row.get(i));
        }
        statement.addBatch();
        if (++pending % ROWS_PER_BATCH == 0) {
          statement.executeBatch();
        }
      }
      statement.executeBatch();
    }
  }

  static void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value instanceof String) {
      statement.setObject(index, value, Types.OTHER);
    } else if (value instanceof Instant instant) {
      // An instant is sent as text, so that a column with no zone gets UTC and not the JVM's time.
      statement.setObject(index, instant.toString(), Types.OTHER);
    } else {
      statement.setObject(index, value);
    }
  }

  private static String ask(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      return row.next() ? String.valueOf(row.getString(1)) : "";
    }
  }
}
