package dev.penstock.boundary.internal.table;

import dev.penstock.boundary.internal.table.Target.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * A sealed merge: the conditions that decide each row's fate, and the statements that apply them.
 * In its SQL, {@code s} is a staged row, {@code t} a row of the target and {@code d} a deletion.
 */
record Merge(Sql sql, Tables tables, Columns columns) {
  private static final String BURY =
      """
      INSERT INTO %1$s AS d SELECT DISTINCT ON (%3$s) %3$s, %4$s FROM %2$s ORDER BY %3$s, %4$s DESC
      ON CONFLICT (%3$s) DO UPDATE SET %4$s = greatest(d.%4$s, excluded.%4$s)
      """;

  /**
   * The tables that take part.
   *
   * @param deletions empty if the attempt staged none
   * @param tombstones holds the highest version at which each key was deleted
   */
  record Tables(
      String target,
      String rows,
      Optional<String> deletions,
      String tombstones,
      boolean hasTombstones) {}

  /** The sealed table's columns; {@link StagedColumns} explains the last two. */
  record Columns(
      List<Column> all,
      List<Column> keys,
      Optional<Column> version,
      List<Column> merged,
      List<Column> omitted) {}

  /** Gives the contract whole rows to check, as the table will have them. */
  void fillUnstagedColumns() throws SQLException {
    List<Column> kept =
        columns.all().stream()
            .filter(
                column -> !columns.keys().contains(column) && !columns.merged().contains(column))
            .toList();
    if (!kept.isEmpty()) {
      sql.execute(
          "UPDATE %s s SET %s FROM %s t WHERE %s AND %s"
              .formatted(
                  tables.rows(),
                  Column.join(kept, "%1$s = t.%1$s", ", "),
                  tables.target(),
                  sameKey("t", "s"),
                  survives()));
    }
  }

  /** Deletions come first, so that a new row may take over a unique value from a deleted one. */
  void apply() throws SQLException {
    if (tables.deletions().isPresent()) {
      sql.execute(
          "DELETE FROM %s t USING %s d WHERE %s"
              .formatted(tables.target(), tables.deletions().get(), deletes("t")));
      if (columns.version().isPresent()) {
        bury(tables.deletions().get(), columns.version().get());
      }
    }
    if (!columns.merged().isEmpty()) {
      sql.execute(
          "UPDATE %s t SET %s FROM %s s WHERE %s"
              .formatted(
                  tables.target(),
                  Column.join(columns.merged(), "%1$s = s.%1$s", ", "),
                  tables.rows(),
                  updates()));
    }
    sql.execute(
        "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s s WHERE %4$s AND NOT EXISTS (SELECT FROM %1$s t WHERE %5$s)"
            .formatted(
                tables.target(),
                Column.join(columns.all(), "%s", ", "),
                tables.rows(),
                isLive(),
                sameKey("t", "s")));
  }

  /** Whether the staged row is to update the target's. */
  String updates() {
    return sameKey("t", "s") + " AND " + isAtLeast("s", "t") + " AND " + isLive();
  }

  /** Whether no deletion of this attempt removes the target's row. */
  String survives() {
    return tables.deletions().map(table -> noneIn(table, "t")).orElse("TRUE");
  }

  /** Whether no deletion, of this attempt or an earlier one, outranks the staged row. */
  String isLive() {
    return tables.deletions().map(table -> noneIn(table, "s")).orElse("TRUE")
        + (tables.hasTombstones() ? " AND " + noneIn(tables.tombstones(), "s") : "");
  }

  String sameKey(String left, String right) {
    return Column.join(columns.keys(), left + ".%1$s = " + right + ".%1$s", " AND ");
  }

  /** A row with no version is older than any other. */
  String isAtLeast(String change, String row) {
    return columns
        .version()
        .map(
            column ->
                "(%2$s.%3$s IS NULL OR %1$s.%3$s >= %2$s.%3$s)"
                    .formatted(change, row, column.quoted()))
        .orElse("TRUE");
  }

  private String deletes(String row) {
    return sameKey("d", row) + " AND " + isAtLeast("d", row);
  }

  private String noneIn(String deletions, String row) {
    return "NOT EXISTS (SELECT FROM " + deletions + " d WHERE " + deletes(row) + ")";
  }

  private void bury(String deletions, Column version) throws SQLException {
    String key = Column.join(columns.keys(), "%s", ", ");
    if (!tables.hasTombstones()) {
      sql.execute(
          "CREATE TABLE %s (LIKE %s, PRIMARY KEY (%s))"
              .formatted(tables.tombstones(), deletions, key));
    }
    sql.execute(BURY.formatted(tables.tombstones(), deletions, key, version.quoted()));
  }
}
