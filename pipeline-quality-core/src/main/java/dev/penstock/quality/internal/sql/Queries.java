package dev.penstock.quality.internal.sql;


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
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the rules of {@code type: sql}. The object's names stand for the rows being checked, and
 * hide any tables of those names.
 *
 * @param positions where the relation has each of the contract's columns
 */
record Queries(Relation relation, Table table, Map<String, Integer> positions) {
  private static final String ROWS = "penstock_object";

  Measure measure(Metric.Query query) throws UnreadableDataException, InterruptedException {
    Database database = relation.database();
    QueryColumns columns = new QueryColumns(relation.fields());
    boolean duck = database.dialect() == Dialect.DUCKDB;
    String property = query.property().orElse("");
    Integer position = positions.get(property);
    if (position != null) {
      property = duck ? columns.nameAt(position) : relation.fields().get(position).name();
    }
    StringBuilder sql =
        new StringBuilder(
            "WITH %s AS NOT MATERIALIZED (SELECT %s FROM %s)"
                .formatted(ROWS, duck ? columns.selectList() : "*", relation.from()));
    // PostgreSQL folds a name that is not quoted, and DuckDB every name.
    table.names().stream()
        .flatMap(name -> Stream.of(name.toLowerCase(Locale.ROOT), name).limit(duck ? 1 : 2))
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
      return new Measure.Failure(
          columns.cause(e).orElseGet(() -> "the query failed: " + SqlErrors.describe(e)));
    }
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
