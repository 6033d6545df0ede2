package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds out which columns a job has staged, where its definition does not say.
 *
 * <p>The values cannot tell, since a default such as {@code now()} looks like any other. So each
 * default of the staging table also advances a sequence, and a check constraint advances another
 * for each write that does not come from a {@code StagedTable}. Neither changes the table's shape.
 */
record StagedColumnDetector(SinkTransaction sql, TargetTable target, String version) {

  private static final String COUNTER = "CREATE SEQUENCE %1$s OWNED BY %2$s.%3$s;";
  private static final String COUNT_DEFAULTS =
      "ALTER TABLE %s ALTER %s SET DEFAULT CASE WHEN %s > 0 THEN %s END;";
  // StagedTable sets penstock.columns_named in each of its transactions.
  private static final String COUNT_WRITES =
      """
      ALTER TABLE %s ADD CHECK (
        CASE WHEN current_setting('penstock.columns_named', true) = 'yes' THEN true ELSE %s > 0 END)
      """;
  private static final String COUNTERS =
      """
      SELECT relname, attname, pg_sequence_last_value(c.oid) IS NOT NULL
      FROM pg_depend JOIN pg_class c ON c.oid = objid AND relkind = 'S'
      JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
      WHERE classid = CAST('pg_class' AS regclass) AND refclassid = classid
        AND refobjid = to_regclass(?)
      """;
  private static final String WRITES = "writes";

  private record UseCounter(String name, String column, boolean used) {}

  /** Watches those of the target's columns that a merge could change. */
  void start(List<TableColumn> columns) throws SQLException, SinkException {
    if (columns.isEmpty()) {
      return;
    }
    String table = target.staging(version);
    StringBuilder script = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      TableColumn column = columns.get(i);
      String counter = counter(Integer.toString(i));
      String value = column.defaultValue().orElse("CAST(NULL AS " + column.type() + ")");
      script.append(COUNTER.formatted(counter, table, column.quoted()));
      script.append(COUNT_DEFAULTS.formatted(table, column.quoted(), next(counter), value));
    }
    script.append(COUNTER.formatted(counter(WRITES), table, columns.get(0).quoted()));
    sql.execute(script + COUNT_WRITES.formatted(table, next(counter(WRITES))));
    for (UseCounter counter : counters(table)) {
      new TablePrivileges(sql, target).openCounter(target.beside(counter.name()));
    }
  }

  /**
   * Reads the counters of the sealed table, and removes them.
   *
   * @param named the columns that a {@code StagedTable} gave
   */
  StagedColumns finish(List<TableColumn> columns, Optional<List<String>> named)
      throws SQLException {
    String table = target.sealed(version);
    List<UseCounter> counters = counters(table);
    remove(counters);
    String writes = target.counterName(version, WRITES);
    List<UseCounter> used = counters.stream().filter(UseCounter::used).toList();
    if (named.isPresent() && used.stream().noneMatch(counter -> counter.name().equals(writes))) {
      return new StagedColumns(named.get(), List.of());
    }
    List<String> omitted = new ArrayList<>();
    for (TableColumn column : columns) {
      boolean defaulted =
          used.stream()
              .anyMatch(it -> it.column().equals(column.name()) && !it.name().equals(writes));
      if (defaulted || (!named.orElse(List.of()).contains(column.name()) && isEmpty(column))) {
        omitted.add(column.name());
      }
    }
    return new StagedColumns(TableColumn.names(columns), omitted);
  }

  /**
   * Guesses the staged columns of an attempt of format 1, which kept no counters. Any column with a
   * default may have been left out.
   */
  StagedColumns guess(List<TableColumn> columns) throws SQLException {
    List<String> omitted = new ArrayList<>();
    for (TableColumn column : columns) {
      if (column.defaultValue().isPresent() || isEmpty(column)) {
        omitted.add(column.name());
      }
    }
    return new StagedColumns(TableColumn.names(columns), omitted);
  }

  /** Removes the counters of an attempt that was never sealed. */
  void abandon() throws SQLException {
    List<UseCounter> counters = counters(target.staging(version));
    if (!counters.isEmpty()) {
      // A writer locks the table before a counter, so the other order could deadlock with it.
      sql.execute("LOCK TABLE " + target.staging(version));
      remove(counters);
    }
  }

  private boolean isEmpty(TableColumn column) throws SQLException {
    return sql.count(
            "SELECT count(*) FROM (SELECT FROM %s WHERE num_nonnulls(%s) = 1 LIMIT 1) filled"
                .formatted(target.sealed(version), column.quoted()))
        == 0;
  }

  private List<UseCounter> counters(String table) throws SQLException {
    return sql
        .list(
            COUNTERS,
            row -> new UseCounter(row.getString(1), row.getString(2), row.getBoolean(3)),
            table)
        .stream()
        .filter(counter -> counter.name().startsWith(target.counterName(version, "")))
        .toList();
  }

  // The cascade takes the defaults and the check, also from a copy that the job made with LIKE.
  private void remove(List<UseCounter> counters) throws SQLException {
    if (!counters.isEmpty()) {
      List<String> names = counters.stream().map(counter -> target.beside(counter.name())).toList();
      sql.execute("DROP SEQUENCE IF EXISTS " + String.join(", ", names) + " CASCADE");
    }
  }

  private String counter(String suffix) {
    return target.beside(target.counterName(version, suffix));
  }

  /**
   * The expression that marks a counter as used. It avoids {@code nextval}, which would change what
   * {@code lastval()} gives the job.
   */
  private static String next(String counter) {
    return "coalesce(pg_sequence_last_value(%1$s), setval(%1$s, 1))"
        .formatted("E'" + counter.replace("\\", "\\\\").replace("'", "''") + "'");
  }
}
