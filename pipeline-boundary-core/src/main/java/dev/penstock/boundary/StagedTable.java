package dev.penstock.boundary;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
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
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds rows to the staging table of an output, each of them once, whatever happens to the
 * connection. A job may as well write to {@link RunOutput#table()} with any other tool.
 */
public final class StagedTable {
  private static final int ROWS_PER_BATCH = 1_000;

  private final JdbcBoundary database;
  private final String insert;
  private final int width;

  private StagedTable(JdbcBoundary database, String insert, int width) {
    this.database = database;
    this.insert = insert;
    this.width = width;
  }

  /**
   * For rows with these columns, spelt as the table has them; any others get their defaults.
   *
   * @throws PipelineException if the output is no table
   */
  public static StagedTable of(Run run, String asset, String... columns) {
    if (columns.length == 0) {
      throw PipelineException.invalid("Cannot stage rows for " + asset + ": name their columns.");
    }
    RunOutput output = run.output(asset);
    String insert =
        "INSERT INTO %s (%s) VALUES (%s)"
            .formatted(
                output.table(),
                Stream.of(columns)
                    .map(name -> '"' + name.replace("\"", "\"\"") + '"')
                    .collect(joining(", ")),
                String.join(", ", Collections.nCopies(columns.length, "?")));
    Boundary boundary = Boundary.of("staging").in(run).unrecorded();
    return new StagedTable(JdbcBoundary.of(boundary, output.dataSource()), insert, columns.length);
  }

  /**
   * Adds the rows in one transaction, so give it thousands at a time. A value is null, a type that
   * the driver knows, an {@link Instant}, or text for the database to convert. Thread-safe.
   *
   * @throws BoundaryFailure if the rows were refused, or it cannot be told whether they were added
   */
  public void insert(List<? extends List<? extends @Nullable Object>> rows) {
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw PipelineException.invalid(
          "Cannot stage the rows: each must have " + width + " values.");
    }
    AtomicLong transaction = new AtomicLong();
    database.write(
        connection -> {
          transaction.set(Long.parseLong(ask(connection, "SELECT txid_current()")));
          send(connection, rows);
          return true;
        },
        connection ->
            switch (ask(connection, "SELECT txid_status(" + transaction.get() + ")")) {
              case "committed" -> Optional.of(true);
              case "aborted" -> Optional.empty();
              default ->
                  throw new JobFailure(FailureClass.TRANSIENT, "The insert is still in progress.");
            });
  }

  private void send(Connection connection, List<? extends List<? extends @Nullable Object>> rows)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(insert)) {
      int pending = 0;
      for (List<? extends @Nullable Object> row : rows) {
        for (int i = 0; i < width; i++) {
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

  private static void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value instanceof String) {
      statement.setObject(index, value, Types.OTHER);
    } else if (value instanceof Instant instant) {
      // As text, so that a column with no zone gets UTC and not the JVM's time.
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
