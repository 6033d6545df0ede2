package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.jdbc.JdbcRows;
import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.QueryText;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the rules of {@code type: sql}. The object's names stand for the rows being checked, and
 * hide any tables of those names.
 *
 * @param positions where the relation has each of the contract's columns
 */
record Queries(Relation relation, Table table, Map<String, Integer> positions) {
  private static final String ROWS = "penstock_object";
  private static final String FAULT = "penstock_fault_";
  private static final Pattern RAISED =
      Pattern.compile("^Invalid Input Error: " + FAULT + "(\\d{1,9})$");

  Measure measure(Metric.Query query) throws UnreadableDataException, InterruptedException {
    Database database = relation.database();
    List<String> faults = new ArrayList<>();
    Map<Integer, String> aliases = new HashMap<>();
    String columns = database.dialect() == Dialect.DUCKDB ? duckColumns(faults, aliases) : "*";
    String property =
        query
            .property()
            .map(
                name ->
                    Optional.ofNullable(positions.get(name))
                        .map(
                            position ->
                                aliases.getOrDefault(
                                    position, relation.fields().get(position).name()))
                        .orElse(name))
            .orElse("");
    StringBuilder sql =
        new StringBuilder(
            "WITH %s AS NOT MATERIALIZED (SELECT %s FROM %s)"
                .formatted(ROWS, columns, relation.from()));
    // PostgreSQL folds a name that is not quoted, and DuckDB every name.
    table.names().stream()
        .flatMap(
            name ->
                Stream.of(name.toLowerCase(Locale.ROOT), name)
                    .limit(database.dialect() == Dialect.DUCKDB ? 1 : 2))
        .distinct()
        .forEach(
            name ->
                sql.append(", ")
                    .append(Dialect.quote(name))
                    .append(" AS NOT MATERIALIZED (SELECT * FROM " + ROWS + ")"));
    sql.append(" SELECT * FROM (\n")
        .append(QueryText.fill(query.sql(), ROWS, Dialect.quote(property)))
        .append("\n) AS result LIMIT 2");
    try {
      return database.query(sql.toString(), Queries::figure);
    } catch (SQLException e) {
      SqlErrors.throwIfPassing(e);
      Matcher raised = RAISED.matcher(String.valueOf(e.getMessage()));
      return new Measure.Failure(
          raised.find() && Integer.parseInt(raised.group(1)) < faults.size()
              ? faults.get(Integer.parseInt(raised.group(1)))
              : "the query failed: " + SqlErrors.describe(e));
    }
  }

  /**
   * Gives the columns their names. One that DuckDB would misread, or take for another, fails the
   * queries that use it and no others.
   *
   * @param faults takes the causes of those failures, by their numbers
   * @param aliases takes the names that tell such columns apart, by their positions
   */
  private String duckColumns(List<String> faults, Map<Integer, String> aliases) {
    List<Relation.Field> fields = relation.fields();
    Map<String, List<Integer>> alike = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      alike.computeIfAbsent(Dialect.foldCase(nameAt(i)), unused -> new ArrayList<>()).add(i);
    }
    List<String> columns = new ArrayList<>();
    for (List<Integer> twins : alike.values()) {
      for (int position : twins) {
        Relation.Field field = fields.get(position);
        if (twins.size() > 1) {
          aliases.put(position, "penstock_column_" + position);
        }
        columns.add(
            field.queryFault().map(cause -> failing(field, cause, faults)).orElse(field.sql())
                + " AS "
                + Dialect.quote(aliases.getOrDefault(position, nameAt(position))));
      }
      if (twins.size() > 1) {
        String cause =
            "DuckDB does not tell the columns %s apart; put the rule under the property, and write {property}"
                .formatted(twins.stream().map(this::nameAt).collect(joining(" and ")));
        columns.add(
            failing(fields.get(twins.get(0)), cause, faults)
                + " AS "
                + Dialect.quote(nameAt(twins.get(0))));
      }
    }
    return columns.isEmpty() ? "*" : String.join(", ", columns);
  }

  /** SQL has no empty name. */
  private String nameAt(int position) {
    String name = relation.fields().get(position).name();
    return name.isEmpty() ? "C" + position : name;
  }

  /** The call of random keeps DuckDB from raising the error while it plans. */
  private static String failing(Relation.Field field, String cause, List<String> faults) {
    faults.add(cause);
    return "CASE WHEN random() < 2 THEN error('%s%s') ELSE %s END"
        .formatted(FAULT, faults.size() - 1, field.sql());
  }

  private static Measure figure(ResultSet rows) throws SQLException {
    if (rows.getMetaData().getColumnCount() != 1 || !rows.next()) {
      return Measure.Scalar.MISSHAPEN;
    }
    Object cell;
    try {
      cell = JdbcRows.column(rows, 1, LogicalType.BOOLEAN).reader().read();
    } catch (DateTimeException e) {
      return Measure.Scalar.NO_FIGURE;
    }
    if (rows.next()) {
      return Measure.Scalar.MISSHAPEN;
    }
    return Measure.Scalar.of(cell);
  }
}
