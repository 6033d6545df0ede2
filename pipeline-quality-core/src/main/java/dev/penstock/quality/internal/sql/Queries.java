package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.QueryText;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the rules of {@code type: sql}. The object's names stand for the rows being checked, and
 * hide any tables of those names.
 *
 * @param from what follows FROM to select those rows
 * @param actualNames how the rows spell the contract's columns
 */
record Queries(Database database, Table table, String from, Map<String, String> actualNames) {
  private static final String ROWS = "penstock_object";

  Measure measure(Metric.Query query) throws UnreadableDataException, InterruptedException {
    String property = query.property().map(name -> actualNames.getOrDefault(name, name)).orElse("");
    StringBuilder sql =
        new StringBuilder("WITH " + ROWS + " AS NOT MATERIALIZED (SELECT * FROM " + from + ")");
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
      return new Measure.Failure("the query failed: " + SqlErrors.describe(e));
    }
  }

  private static Measure figure(ResultSet rows) throws SQLException {
    if (rows.getMetaData().getColumnCount() != 1 || !rows.next()) {
      return Measure.Scalar.MISSHAPEN;
    }
    Object cell = rows.getObject(1);
    if (rows.next()) {
      return Measure.Scalar.MISSHAPEN;
    }
    return Measure.Scalar.of(cell);
  }
}
