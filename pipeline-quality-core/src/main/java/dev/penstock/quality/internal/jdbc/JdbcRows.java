package dev.penstock.quality.internal.jdbc;

import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.HeaderIndex;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.LogicalType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands the rows of a {@link ResultSet} to the row engine. */
public final class JdbcRows {
  private JdbcRows() {}

  /** Reads the rows that are left, as one part, which messages call {@code source}. */
  public static void read(ResultSet rows, String source, RowBatch batch)
      throws SQLException, UnreadableDataException, InterruptedException {
    HeaderIndex header = new HeaderIndex(source, names(rows.getMetaData()), batch.names(), false);
    Map<Integer, JdbcColumn> columns = new HashMap<>();
    for (int i = 0; i < batch.top().size(); i++) {
      if (header.position(i) >= 0) {
        columns.put(i, column(rows, header.position(i) + 1, batch.top().get(i).column().type()));
      }
    }
    read(rows, source, batch, columns, header.gaps());
  }

  /**
   * Reads the rows that are left, as one part. A value that cannot be read rules out its column,
   * and no other.
   *
   * @param columns by their index in {@link RowBatch#top}
   * @param missing why the others are not there
   */
  public static void read(
      ResultSet rows,
      String source,
      RowBatch batch,
      Map<Integer, JdbcColumn> columns,
      Map<String, ColumnGap> missing)
      throws SQLException, UnreadableDataException, InterruptedException {
    Map<String, ColumnGap> gaps = new HashMap<>(missing);
    List<CellVector> cells = batch.top();
    List<@Nullable String> fallbacks = batch.fallbacks();
    @Nullable JdbcColumn[] readers = new JdbcColumn[cells.size()];
    columns.forEach(
        (i, column) -> {
          readers[i] = column;
          cells.get(i).setPadded(column.padded());
        });
    while (rows.next()) {
      for (int i = 0; i < readers.length; i++) {
        JdbcColumn column = readers[i];
        Object cell = fallbacks.get(i);
        if (column != null) {
          try {
            cell = column.reader().read();
          } catch (SQLException | RuntimeException e) {
            if (e instanceof SQLException failure && !isAboutTheValue(failure)) {
              throw failure;
            }
            String name = cells.get(i).column().name();
            String cause =
                "the column %s of %s holds a value of the type %s that cannot be read; cast it to text"
                    .formatted(name, source, column.type());
            gaps.put(name, new ColumnGap(ColumnGap.Kind.UNREADABLE, cause));
            readers[i] = null;
          }
        }
        cells.get(i).add(cell);
        if (cell instanceof String text) {
          batch.describeRow(text.length(), false);
        }
      }
      batch.endRow();
    }
    batch.endPart(gaps);
  }

  public static List<String> names(ResultSetMetaData columns) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      names.add(columns.getColumnLabel(i));
    }
    return names;
  }

  /** Makes the reader of a column, counted from 1, whose values the contract wants as a type. */
  public static JdbcColumn column(ResultSet rows, int number, LogicalType wanted)
      throws SQLException {
    Statement statement = rows.getStatement();
    return statement != null && isPostgres(statement.getConnection())
        ? new PostgresTypes(statement.getConnection()).column(rows, number, wanted)
        : DriverValues.column(rows, number);
  }

  public static boolean isPostgres(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
  }

  /** SQLSTATE class 22 is a data exception. */
  private static boolean isAboutTheValue(SQLException e) {
    return e.getSQLState() == null || e.getSQLState().startsWith("22");
  }
}
