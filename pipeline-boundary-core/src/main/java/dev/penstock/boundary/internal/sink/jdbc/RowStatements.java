package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The statements that write a stream's rows straight to one table. Each takes the rows as one JSON
 * array, so that PostgreSQL converts their values as it converts text.
 */
final class RowStatements {
  private static final String TYPES =
      """
      SELECT attname, format_type(atttypid, atttypmod),
        CASE typbasetype WHEN 0 THEN format_type(atttypid, atttypmod) ELSE format_type(typbasetype, typtypmod) END
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
      """;
  private static final String GIVEN =
      """
      WITH changes AS (
        SELECT %s %s
        FROM ROWS FROM (json_to_recordset(CAST(? AS json)) AS (%s))
          WITH ORDINALITY given (%s, "penstock ordinal") %s)
      """;

  private final SinkTransaction sql;
  private final TargetTable target;
  private final List<TableColumn> columns;
  private final Map<String, String> types;
  private final Map<String, String> baseTypes;
  private final List<TableColumn> keys;
  private final Optional<TableColumn> version;
  private final List<TableColumn> updatable;
  private final Optional<TombstoneTable> tombstones;

  RowStatements(SinkTransaction sql, TargetTable target) throws SQLException, SinkException {
    this.sql = sql;
    this.target = target;
    Destination destination = target.destination();
    columns = target.requireColumns(sql).stream().filter(column -> !column.computed()).toList();
    List<List<String>> described =
        sql.list(
            TYPES,
            row -> List.of(row.getString(1), row.getString(2), row.getString(3)),
            target.name());
    types = described.stream().collect(toMap(it -> it.get(0), it -> it.get(1)));
    baseTypes = described.stream().collect(toMap(it -> it.get(0), it -> it.get(2)));
    keys = target.named(columns, destination.keys());
    tombstones = MergeStaging.tombstones(sql, target);
    version = tombstones.map(TombstoneTable::version);
    updatable =
        destination.columns().isPresent()
            ? target.named(columns, destination.columns().get())
            : columns;
    if (tombstones.isPresent() && !tombstones.get().exist()) {
      tombstones.get().add("(TABLE " + target.name() + " LIMIT 0) no_keys");
    }
  }

  StepTransaction.TableShape shape() {
    return new StepTransaction.TableShape(
        TableColumn.names(columns),
        TableColumn.names(Stream.concat(keys.stream(), version.stream()).toList()),
        baseTypes,
        TableColumn.names(
            columns.stream()
                .filter(it -> it.defaultValue().isPresent() || it.identity().isPresent())
                .toList()));
  }

  /** The statement for rows that have these columns. In a merge, the last row of a key counts. */
  String write(List<String> names) throws SinkException {
    List<TableColumn> given = target.named(columns, names);
    InsertStatements inserts =
        new InsertStatements(
            target.name(),
            "changes",
            given,
            given.stream().filter(it -> it.identity().isPresent() && it.notNull()).toList());
    return together(
        given, keys.isEmpty() ? inserts.where("TRUE") : merge(given, false).writes(inserts));
  }

  /** The statement that deletes the keys which these columns hold. */
  String delete(List<String> names) throws SinkException {
    List<TableColumn> given = target.named(columns, names);
    String deletion =
        "DELETE FROM "
            + target.name()
            + " t WHERE "
            + merge(given, true).deletion().orElseThrow().goes();
    return together(
        given,
        Stream.concat(
                tombstones.stream().map(table -> table.addition("changes")), Stream.of(deletion))
            .toList());
  }

  private MergeStatements merge(List<TableColumn> given, boolean deleting) {
    List<TableColumn> merged =
        given.stream()
            .filter(column -> !keys.contains(column))
            .filter(
                column ->
                    version.equals(Optional.of(column))
                        || (updatable.contains(column) && column.identity().isEmpty()))
            .toList();
    return new MergeStatements(
        sql,
        new MergeStatements.MergeTables(
            target.name(),
            "changes",
            Optional.of("changes").filter(any -> deleting),
            tombstones,
            tombstones.isPresent()),
        new MergeStatements.ColumnRoles(given, keys, version, merged, List.of()));
  }

  private String together(List<TableColumn> given, List<String> statements) {
    String key = TableColumn.join(keys, "%s", ", ");
    String newest = version.map(column -> column.quoted() + " DESC, ").orElse("");
    StringBuilder all =
        new StringBuilder(
            GIVEN.formatted(
                keys.isEmpty() ? "" : "DISTINCT ON (" + key + ")",
                given.stream().map(RowStatements::value).collect(joining(", ")),
                given.stream()
                    .map(it -> it.quoted() + " " + (isJson(it) ? "text" : types.get(it.name())))
                    .collect(joining(", ")),
                TableColumn.join(given, "%s", ", "),
                keys.isEmpty()
                    ? ""
                    : "ORDER BY " + key + ", " + newest + "\"penstock ordinal\" DESC"));
    for (int i = 0; i < statements.size() - 1; i++) {
      all.append(", part_").append(i).append(" AS (").append(statements.get(i)).append(") ");
    }
    return all + statements.get(statements.size() - 1);
  }

  /** A JSON column is read as text first, so that a string is taken for the JSON that it holds. */
  private static String value(TableColumn column) {
    return isJson(column)
        ? "CAST(%1$s AS %2$s) AS %1$s".formatted(column.quoted(), column.type())
        : column.quoted();
  }

  private static boolean isJson(TableColumn column) {
    return column.type().equals("json") || column.type().equals("jsonb");
  }
}
