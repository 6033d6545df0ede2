package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.measure.Dataset;
import dev.penstock.quality.internal.measure.Measurement;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.JdbcRows;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.internal.check.Place;
import dev.penstock.runtime.internal.text.Plain;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;

/** Rows of a table. PostgreSQL checks them in place, and any other database hands them over. */
public record TableData(Place.Table table) implements Dataset {
  private static final String PART = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|\"(?:[^\"\\x00]|\"\")++\")";
  private static final Pattern NAME = Pattern.compile(PART + "(?:\\." + PART + "){0,2}");

  private interface Work<T> {
    T on(Connection connection) throws SQLException, UnreadableDataException, InterruptedException;
  }

  @Override
  public Measurement measure(Plan plan) throws UnreadableDataException, InterruptedException {
    return inSnapshot(
        connection ->
            isPostgres(connection)
                ? SqlEngine.measure(relation(connection), plan, batch -> read(connection, batch))
                : new StreamedData(batch -> read(connection, batch)).measure(plan));
  }

  @Override
  public void read(Batch batch) throws UnreadableDataException, InterruptedException {
    inSnapshot(
        connection -> {
          read(connection, batch);
          return batch;
        });
  }

  private void read(Connection connection, Batch batch)
      throws UnreadableDataException, InterruptedException {
    batch.beginPart("");
    try {
      if (isPostgres(connection)) {
        relation(connection).read(batch);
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

  private Relation relation(Connection connection) {
    return new Relation(
        new Database(connection, Dialect.POSTGRESQL),
        "(" + select() + ") AS penstock_table",
        "the table",
        List.of());
  }

  private String select() {
    return "SELECT * FROM "
        + table.name()
        + (table.filter().equals("TRUE") ? "" : " WHERE " + table.filter());
  }

  private <T> T inSnapshot(Work<T> work) throws UnreadableDataException, InterruptedException {
    if (!NAME.matcher(table.name()).matches()) {
      throw new UnreadableDataException(
          Plain.quote(table.name())
              + " is no table's name; write table or schema.table, with unusual names in double quotes");
    }
    try (Connection connection = table.database().getConnection()) {
      if (!isPostgres(connection)) {
        return work.on(connection);
      }
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(false);
      try (Statement statement = connection.createStatement()) {
        statement.execute(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL TimeZone = 'UTC'");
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

  private static boolean isPostgres(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
  }
}
