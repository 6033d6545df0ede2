package dev.penstock.boundary.internal.sink.jdbc;

import static java.util.stream.Collectors.joining;

import dev.penstock.boundary.internal.sink.TextDigest;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SinkMessages;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A user's table, and the names of what the sink keeps beside it in the same schema. */
record TargetTable(
    Destination destination, Optional<String> stagingRole, String schema, String table) {
  private static final String RESOLVE =
      """
      SELECT coalesce(n.nspname, parts[cardinality(parts) - 1], current_schema()),
        parts[cardinality(parts)]
      FROM parse_ident(?) AS parts
      LEFT JOIN pg_class c ON c.oid = to_regclass(?)
      LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
      """;
  private static final String COLUMNS =
      """
      SELECT attname, format_type(coalesce(nullif(t.typbasetype, 0), atttypid), NULL),
        attgenerated <> '' OR attidentity = 'a',
        'nextval(' || quote_literal(
          pg_get_serial_sequence(CAST(CAST(attrelid AS regclass) AS text), attname)) || ')',
        coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(t.typdefaultbin, 0)), attnotnull
      FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
      LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;

  /**
   * A column of a table.
   *
   * @param computed whether only the database may set it
   * @param identity for an identity or serial column, the expression of its next value
   */
  record TableColumn(
      String name,
      String type,
      boolean computed,
      Optional<String> identity,
      Optional<String> defaultValue,
      boolean notNull) {
    String quoted() {
      return SinkTransaction.quote(name);
    }

    /** Writes each column's quoted name into the form, and joins the results. */
    static String join(List<TableColumn> columns, String form, String between) {
      return columns.stream()
          .map(column -> form.formatted(column.quoted()))
          .collect(joining(between));
    }

    static List<String> names(List<TableColumn> columns) {
      return columns.stream().map(TableColumn::name).toList();
    }
  }

  /** Finds the schema and the table that SQL would take the name for. The table need not exist. */
  static TargetTable resolve(
      SinkTransaction sql, SinkEnvironment environment, Destination destination)
      throws SQLException {
    return sql.list(
            RESOLVE,
            row ->
                new TargetTable(
                    destination,
                    environment.option(destination, "staging_role"),
                    String.valueOf(row.getString(1)),
                    row.getString(2)),
            destination.location(),
            destination.location())
        .get(0);
  }

  /** A table's columns; none if there is no such table. */
  static List<TableColumn> columns(SinkTransaction sql, String table) throws SQLException {
    return sql.list(
        COLUMNS,
        row ->
            new TableColumn(
                row.getString(1),
                row.getString(2),
                row.getBoolean(3),
                Optional.ofNullable(row.getString(4)),
                Optional.ofNullable(row.getString(5)),
                row.getBoolean(6)),
        table);
  }

  List<TableColumn> requireColumns(SinkTransaction sql) throws SQLException, SinkException {
    List<TableColumn> columns = columns(sql, name());
    if (columns.isEmpty()) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "there is no such table. Create it first");
    }
    return columns;
  }

  boolean isReplacedWhole() {
    return !destination.isIncremental() && destination.partitionKey().isEmpty();
  }

  String name() {
    return beside(table);
  }

  String markers() {
    return beside("pipeline_marker");
  }

  String attempts() {
    return beside("pipeline_staged");
  }

  String owners() {
    return beside("pipeline_owner");
  }

  String staging(String version) {
    return beside("pipeline_stage_" + tag(version, ""));
  }

  /**
   * The name that the staging table gets at its seal. No writer was given it, and none can derive
   * it from the staging table's.
   */
  String sealedName(String version) {
    return "pipeline_sealed_" + tag(version, "sealed");
  }

  String sealed(String version) {
    return beside(sealedName(version));
  }

  String deletions(String version) {
    return beside("pipeline_deletions_" + tag(version, ""));
  }

  String sealedDeletionsName(String version) {
    return "pipeline_deletions_" + tag(version, "sealed");
  }

  String sealedDeletions(String version) {
    return beside(sealedDeletionsName(version));
  }

  /**
   * The table of deleted keys. Versions can be compared only for one key and one version column, so
   * each such pair has a table of its own.
   */
  String tombstones(List<TableColumn> keysAndVersion) {
    return beside(
        "pipeline_deleted_" + tag(TableColumn.join(keysAndVersion, "%s", ","), "deleted"));
  }

  String sentinel(String version) {
    return beside("pipeline_sentinel_" + tag(version, ""));
  }

  String counterName(String version, String suffix) {
    return "pipeline_count_" + tag(version, "") + "_" + suffix;
  }

  List<TableColumn> named(List<TableColumn> columns, List<String> names) throws SinkException {
    List<TableColumn> found = new ArrayList<>();
    for (String name : names) {
      found.add(column(columns, name));
    }
    return found.stream().distinct().toList();
  }

  String beside(String name) {
    return SinkTransaction.quote(schema) + "." + SinkTransaction.quote(name);
  }

  /** Finds a column by its exact name, or else in the lower case that SQL folds names to. */
  TableColumn column(List<TableColumn> columns, String name) throws SinkException {
    return Stream.of(name, name.toLowerCase(Locale.ROOT))
        .flatMap(spelling -> columns.stream().filter(column -> column.name().equals(spelling)))
        .findFirst()
        .orElseThrow(
            () ->
                new SinkException(
                    FailureClass.CONFIG_OR_BUG,
                    "it has no column '%s' that a job can write%s"
                        .formatted(
                            name,
                            SinkMessages.spellingHint(
                                name, columns.stream().map(TableColumn::name).toList()))));
  }

  private String tag(String version, String purpose) {
    return TextDigest.of(table + " " + version + purpose).substring(0, 24);
  }
}
