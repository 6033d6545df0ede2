package dev.penstock.quality.internal.sql;

import static dev.penstock.quality.internal.jdbc.JdbcRows.isPostgres;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.jdbc.JdbcRows;
import dev.penstock.quality.internal.measure.MeasurableData;
import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValues;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.SqlRelation.RelationField;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.quality.DataLocation.JdbcTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Rows of a table. PostgreSQL checks them in place, and any other database hands them over. */
public record TableData(JdbcTable table) implements MeasurableData {
  private static final String PART = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|\"(?:[^\"\\x00]|\"\")++\")";
  private static final Pattern NAME = Pattern.compile(PART + "(?:\\." + PART + "){0,2}");

  /** Starts a read-only snapshot that prints every digit, whatever the role or server has set. */
  private static final String SNAPSHOT =
      """
    SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
    SET LOCAL TimeZone = 'UTC';
    SET LOCAL IntervalStyle = 'postgres';
    SET LOCAL extra_float_digits = 3;
    SET LOCAL bytea_output = 'hex'
    """;

  private interface SnapshotWork<T> {
    T on(Connection connection) throws SQLException, UnreadableDataException, InterruptedException;
  }

  @Override
  public MetricValues measure(MetricPlan plan)
      throws UnreadableDataException, InterruptedException {
    return inSnapshot(
        connection ->
            isPostgres(connection)
                ? SqlEngine.measure(relation(connection), plan, batch -> read(connection, batch))
                : new StreamedData(batch -> read(connection, batch)).measure(plan));
  }

  @Override
  public void read(RowBatch batch) throws UnreadableDataException, InterruptedException {
    inSnapshot(
        connection -> {
          read(connection, batch);
          return batch;
        });
  }

  private void read(Connection connection, RowBatch batch)
      throws UnreadableDataException, InterruptedException {
    batch.beginPart("");
    try {
      if (isPostgres(connection)) {
        stream(relation(connection), batch);
        return;
      }
      try (Statement statement = connection.createStatement();
          ResultSet rows = statement.executeQuery(select())) {
        JdbcRows.read(rows, "the table", batch);
      }
    } catch (SQLException e) {
      throw SqlErrors.unreadable(e);
    }
  }

  private SqlRelation relation(Connection connection)
      throws SQLException, UnreadableDataException, InterruptedException {
    QueryRunner database = new QueryRunner(connection, EngineDialect.POSTGRESQL);
    List<String> names =
        database.query(select() + " LIMIT 0", empty -> JdbcRows.names(empty.getMetaData()));
    return new SqlRelation(
        database,
        "(" + select() + ") AS penstock_table",
        "the table",
        List.of(),
        names.stream().map(name -> RelationField.of(name, EngineDialect.quote(name))).toList());
  }

  /** Selects only the columns whose names are like those wanted. */
  private static void stream(SqlRelation relation, RowBatch batch)
      throws SQLException, UnreadableDataException, InterruptedException {
    Set<String> wanted = batch.names().stream().map(HeaderIndex::letters).collect(toSet());
    List<SelectedColumn> columns =
        relation.fields().stream()
            .filter(field -> wanted.contains(HeaderIndex.letters(field.name())))
            .map(field -> new SelectedColumn(field.name(), "text", field.sql()))
            .toList();
    try {
      QueryRunner database = relation.database();
      database.query(
          SelectedColumn.query(columns, relation.from()),
          rows -> {
            JdbcRows.read(rows, relation.label(), batch);
            return batch;
          });
    } catch (SQLException e) {
      // A database whose encoding is SQL_ASCII stores any bytes as text.
      if (!Set.of("22021", "22P05").contains(String.valueOf(e.getSQLState()))) {
        throw e;
      }
      Function<SQLException, String> words = unused -> "a value cannot be turned into UTF-8";
      throw new UnreadableDataException(
          SelectedColumn.explain(relation.database(), columns, relation.from(), e, words));
    }
  }

  private String select() {
    return "SELECT * FROM "
        + table.name()
        + (table.filter().equals("TRUE") ? "" : " WHERE " + table.filter());
  }

  private <T> T inSnapshot(SnapshotWork<T> work)
      throws UnreadableDataException, InterruptedException {
    if (!NAME.matcher(table.name()).matches()) {
      throw new UnreadableDataException(
          SafeText.quote(table.name())
              + " is no table's name; write table or schema.table, with unusual names in double quotes");
    }
    try (Connection connection = table.database().getConnection()) {
      if (!isPostgres(connection)) {
        return work.on(connection);
      }
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(false);
      try (Statement statement = connection.createStatement()) {
        statement.execute(SNAPSHOT);
        return work.on(connection);
      } finally {
        if (!connection.isClosed()) {
          connection.rollback();
          connection.setAutoCommit(autoCommit);
        }
      }
    } catch (SQLException e) {
      throw SqlErrors.unreadable(e);
    }
  }
}
