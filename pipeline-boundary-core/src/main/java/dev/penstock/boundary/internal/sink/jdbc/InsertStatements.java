package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The statements that copy sealed rows, each called {@code s}, into their table.
 *
 * @param unnumbered identity columns in which a null stands for the table's next number
 */
record InsertStatements(
    String table, String sealed, List<TableColumn> columns, List<TableColumn> unnumbered) {
  static InsertStatements of(SinkTransaction sql, TargetTable target, String sealed)
      throws SQLException {
    List<String> identities =
        TableColumn.names(
            TargetTable.columns(sql, target.name()).stream()
                .filter(column -> column.identity().isPresent() && column.notNull())
                .toList());
    List<TableColumn> columns = TargetTable.columns(sql, sealed);
    return new InsertStatements(
        target.name(),
        sealed,
        columns,
        columns.stream().filter(it -> !it.notNull() && identities.contains(it.name())).toList());
  }

  /**
   * The statements for the rows that meet a condition. A query cannot say DEFAULT, so the rows with
   * and without a number are inserted separately.
   */
  List<String> where(String condition) {
    if (unnumbered.isEmpty()) {
      String names = TableColumn.join(columns, "%s", ", ");
      return List.of(
          "INSERT INTO %s %s SELECT %s FROM %s s WHERE %s"
              .formatted(
                  table, names.isEmpty() ? "" : "(" + names + ")", names, sealed, condition));
    }
    TableColumn first = unnumbered.get(0);
    List<TableColumn> rest = unnumbered.subList(1, unnumbered.size());
    List<TableColumn> others = columns.stream().filter(column -> !column.equals(first)).toList();
    String number = condition + " AND s." + first.quoted();
    List<String> statements =
        new ArrayList<>(
            new InsertStatements(table, sealed, columns, rest).where(number + " IS NOT NULL"));
    statements.addAll(new InsertStatements(table, sealed, others, rest).where(number + " IS NULL"));
    return statements;
  }
}
