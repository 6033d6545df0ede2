package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A sealed merge: the conditions that decide each row's fate, and the statements that apply them.
 * In its SQL, {@code s} is a staged row, {@code t} a row of the target and {@code d} a deletion.
 */
record MergeStatements(SinkTransaction sql, MergeTables tables, ColumnRoles columns) {
  /**
   * The tables that take part.
   *
   * @param deletions empty if the attempt staged none
   * @param tombstones empty if there is no version column
   */
  record MergeTables(
      String target,
      String rows,
      Optional<String> deletions,
      Optional<TombstoneTable> tombstones,
      boolean hasTombstones) {}

  /** The sealed table's columns; {@link StagedColumns} explains the last two. */
  record ColumnRoles(
      List<TableColumn> all,
      List<TableColumn> keys,
      Optional<TableColumn> version,
      List<TableColumn> merged,
      List<TableColumn> omitted) {}

  /**
   * Copies the columns that were not staged from the existing rows, so that the contract checks
   * rows as the table will have them.
   */
  void fillUnstagedColumns() throws SQLException {
    List<TableColumn> kept =
        columns.all().stream()
            .filter(
                column -> !columns.keys().contains(column) && !columns.merged().contains(column))
            .toList();
    if (!kept.isEmpty()) {
      sql.execute(
          "UPDATE %s s SET %s FROM %s t WHERE %s AND %s"
              .formatted(
                  tables.rows(),
                  TableColumn.join(kept, "%1$s = t.%1$s", ", "),
                  tables.target(),
                  sameKey("t", "s"),
                  survives()));
    }
  }

  /** Remembers the deleted keys, where there is a version column. */
  void recordDeletions() throws SQLException, SinkException {
    if (tables.deletions().isPresent() && tables.tombstones().isPresent()) {
      tables.tombstones().get().add(tables.deletions().get());
    }
  }

  Optional<TableChange.DeleteCondition> deletion() {
    return tables
        .deletions()
        .map(table -> new TableChange.DeleteCondition(anyIn(table, "t"), survives()));
  }

  /**
   * The merge's updates and inserts. Updates come first, so that a new row may take over a unique
   * value.
   */
  List<String> writes(InsertStatements inserts) {
    List<String> statements = new ArrayList<>();
    if (!columns.merged().isEmpty()) {
      statements.add(
          "UPDATE %s t SET %s FROM %s s WHERE %s"
              .formatted(
                  tables.target(),
                  TableColumn.join(columns.merged(), "%1$s = s.%1$s", ", "),
                  tables.rows(),
                  updates()));
    }
    statements.addAll(inserts.where(isNew()));
    return statements;
  }

  /**
   * Whether a row is both deleted and staged anew, in which case the deletion has to come first.
   */
  boolean restagesDeletedRow() throws SQLException {
    return sql.rows(
            tables.target() + " t, " + tables.rows() + " s", updates() + " AND NOT " + survives())
        > 0;
  }

  /**
   * The condition that the target's row gets another value in a foreign key; empty if the merge
   * sets none of its columns.
   */
  Optional<String> changes(ForeignKey.KeySide key) {
    List<TableColumn> merged = mergedOf(key);
    return merged.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "EXISTS (SELECT FROM %s s WHERE %s AND (%s))"
                .formatted(
                    tables.rows(),
                    updates(),
                    TableColumn.join(merged, "s.%1$s IS DISTINCT FROM t.%1$s", " OR ")));
  }

  /**
   * The condition that the staged row's value of a foreign key is written, in a new row or in an
   * existing one.
   */
  String sets(ForeignKey.KeySide key) {
    return mergedOf(key).isEmpty()
        ? isNew()
        : "%s AND NOT EXISTS (SELECT FROM %s t WHERE %s AND NOT %s)"
            .formatted(isLive(), tables.target(), sameKey("t", "s"), isAtLeast("s", "t"));
  }

  /** The condition that the staged row updates the target's row. */
  String updates() {
    return sameKey("t", "s") + " AND " + isAtLeast("s", "t") + " AND " + isLive();
  }

  /** The condition that no deletion of this attempt removes the target's row. */
  String survives() {
    return tables.deletions().map(table -> noneIn(table, "t")).orElse("TRUE");
  }

  /**
   * The condition that no deletion, of this attempt or an earlier one, is newer than the staged
   * row.
   */
  String isLive() {
    return tables.deletions().map(table -> noneIn(table, "s")).orElse("TRUE")
        + (tables.hasTombstones()
            ? " AND " + noneIn(tables.tombstones().orElseThrow().name(), "s")
            : "");
  }

  String sameKey(String left, String right) {
    return TableColumn.join(columns.keys(), left + ".%1$s = " + right + ".%1$s", " AND ");
  }

  /**
   * The condition that a change is at least as new as a row. A row with no version is older than
   * any other.
   */
  String isAtLeast(String change, String row) {
    return columns
        .version()
        .map(
            column ->
                "(%2$s.%3$s IS NULL OR %1$s.%3$s >= %2$s.%3$s)"
                    .formatted(change, row, column.quoted()))
        .orElse("TRUE");
  }

  private String isNew() {
    return "%s AND NOT EXISTS (SELECT FROM %s t WHERE %s)"
        .formatted(isLive(), tables.target(), sameKey("t", "s"));
  }

  private List<TableColumn> mergedOf(ForeignKey.KeySide key) {
    return columns.merged().stream().filter(it -> key.columns().contains(it.name())).toList();
  }

  private String deletes(String row) {
    return sameKey("d", row) + " AND " + isAtLeast("d", row);
  }

  private String anyIn(String deletions, String row) {
    return "EXISTS (SELECT FROM " + deletions + " d WHERE " + deletes(row) + ")";
  }

  private String noneIn(String deletions, String row) {
    return "NOT " + anyIn(deletions, row);
  }
}
