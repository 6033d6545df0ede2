package dev.penstock.boundary.internal.table;

import dev.penstock.boundary.internal.table.Target.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The statements that copy sealed rows, each called {@code s}, into their table.
 *
 * @param unnumbered identity columns in which a null stands for the table's next number
 */
record Inserts(String table, String sealed, List<Column> columns, List<Column> unnumbered) {
  static Inserts of(Sql sql, Target target, String sealed) throws SQLException {
    List<String> identities =
        Column.names(
            Target.columns(sql, target.name()).stream()
                .filter(column -> column.identity().isPresent() && column.notNull())
                .toList());
    List<Column> columns = Target.columns(sql, sealed);
    return new Inserts(
        target.name(),
        sealed,
        columns,
        columns.stream().filter(it -> !it.notNull() && identities.contains(it.name())).toList());
  }

  /** A query cannot say DEFAULT, so the rows with and without a number go in separately. */
  List<String> where(String condition) {
    if (unnumbered.isEmpty()) {
      String names = Column.join(columns, "%s", ", ");
      return List.of(
          "INSERT INTO %s %s SELECT %s FROM %s s WHERE %s"
              .formatted(
                  table, names.isEmpty() ? "" : "(" + names + ")", names, sealed, condition));
    }
    Column first = unnumbered.get(0);
    List<Column> rest = unnumbered.subList(1, unnumbered.size());
    List<Column> others = columns.stream().filter(column -> !column.equals(first)).toList();
    String number = condition + " AND s." + first.quoted();
    List<String> statements =
        new ArrayList<>(new Inserts(table, sealed, columns, rest).where(number + " IS NOT NULL"));
    statements.addAll(new Inserts(table, sealed, others, rest).where(number + " IS NULL"));
    return statements;
  }
}
