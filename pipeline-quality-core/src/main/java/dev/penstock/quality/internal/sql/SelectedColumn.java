package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.internal.text.SafeText;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/**
 * A column whose values are streamed out of a database.
 *
 * @param type for messages
 */
record SelectedColumn(String name, String type, String sql) {
  static String query(List<SelectedColumn> columns, String from) {
    String list = columns.stream().map(SelectedColumn::sql).collect(joining(", "));
    return "SELECT " + (columns.isEmpty() ? "1 AS \"?\"" : list) + " FROM " + from;
  }

  /**
   * Puts the {@code failure} of a {@link #query} into words. No database says which column it
   * failed on, so each is read again by itself.
   */
  static String explain(
      QueryRunner database,
      List<SelectedColumn> columns,
      String from,
      SQLException failure,
      Function<SQLException, String> words)
      throws UnreadableDataException, InterruptedException {
    for (SelectedColumn column : columns) {
      try {
        database.query(query(List.of(column), from), SelectedColumn::drain);
      } catch (SQLException e) {
        SqlErrors.throwIfTransient(e);
        return "in the column %s, of the type %s, %s"
            .formatted(column.name, SafeText.shorten(column.type, 100), words.apply(e));
      }
    }
    return words.apply(failure);
  }

  private static ResultSet drain(ResultSet rows) throws SQLException, InterruptedException {
    while (rows.next()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
    }
    return rows;
  }
}
