package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.jdbc.JdbcRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.measure.MetricValue.NotMeasured;
import dev.penstock.quality.internal.measure.MetricValue.QueryFigure;
import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataMetric.SqlQuery;
import dev.penstock.quality.internal.model.QueryText;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.LogicalType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the rules of {@code type: sql}. The object's names stand for the rows being checked, and
 * hide any tables of those names.
 *
 * @param positions where the relation has each of the contract's columns
 */
record SqlRuleRunner(SqlRelation relation, ContractTable table, Map<String, Integer> positions) {
  private static final String ROWS = "penstock_object";

  /** Matches a change of zone, at which DuckDB rounds nanoseconds, unless a cast asks for that. */
  private static final Pattern ROUNDING =
      Pattern.compile(
          "(?i)(?<!timestamptz\\)?\\s{1,20})\\bat\\s+time\\s+zone\\b|\\btimezone\\s*\\(");

  MetricValue measure(SqlQuery query) throws UnreadableDataException, InterruptedException {
    QueryColumns columns = new QueryColumns(relation.fields());
    QueryRunner database = relation.database();
    try {
      return relation.fields().stream().anyMatch(SqlRelation.RelationField::isCutShort)
          ? inNanoseconds(query, columns)
          : database.query(sql(query, columns), rows -> figures(rows, 1)).get(0);
    } catch (SQLException e) {
      SqlErrors.throwIfTransient(e);
      return new NotMeasured(
          columns.cause(e).orElseGet(() -> "the query failed: " + SqlErrors.describe(e)));
    }
  }

  /**
   * Runs a query on nanoseconds. DuckDB refuses most functions on them, and even a comparison with
   * now(). Such a query counts only if it gives the same figure with them dropped and magnified.
   */
  private MetricValue inNanoseconds(SqlQuery query, QueryColumns cutShort)
      throws SQLException, UnreadableDataException, InterruptedException {
    QueryRunner database = relation.database();
    if (!ROUNDING.matcher(query.sql()).find()) {
      try {
        return database
            .query(sql(query, columns(NanosecondForms::exact)), rows -> figures(rows, 1))
            .get(0);
      } catch (SQLException refused) {
        // If the query has a mistake of its own, it fails again below.
      }
    }
    // In one statement, both see the same now().
    List<MetricValue> both =
        database.query(
            "SELECT * FROM (%s) POSITIONAL JOIN (%s)"
                .formatted(sql(query, cutShort), sql(query, columns(NanosecondForms::magnified))),
            rows -> figures(rows, 2));
    return both.get(0).equals(both.get(1)) ? both.get(0) : inexact();
  }

  private MetricValue inexact() {
    return new NotMeasured(
        "the figure depends on the nanoseconds of %s, which DuckDB can compare but not compute with; to round them, cast the column to TIMESTAMPTZ or TIME in the query"
            .formatted(
                relation.fields().stream()
                    .filter(SqlRelation.RelationField::isCutShort)
                    .map(
                        it ->
                            "the " + it.nanoseconds().orElseThrow().type().word() + " " + it.name())
                    .collect(joining(" or "))));
  }

  private QueryColumns columns(Function<NanosecondForms, String> form) {
    return new QueryColumns(relation.fields().stream().map(field -> field.as(form)).toList());
  }

  private String sql(SqlQuery query, QueryColumns columns) {
    boolean duck = relation.database().dialect() == EngineDialect.DUCKDB;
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
                    .append(EngineDialect.quote(name))
                    .append(" AS NOT MATERIALIZED (SELECT * FROM " + ROWS + ")"));
    return sql.append(" SELECT * FROM (\n")
        .append(QueryText.fill(query.sql(), ROWS, EngineDialect.quote(property)))
        .append("\n) AS result LIMIT 2")
        .toString();
  }

  /** Reads the figures of {@code count} queries, whose results lie side by side in one row. */
  private static List<MetricValue> figures(ResultSet rows, int count) throws SQLException {
    List<MetricValue> misshapen = Collections.nCopies(count, QueryFigure.MISSHAPEN);
    if (rows.getMetaData().getColumnCount() != count || !rows.next()) {
      return misshapen;
    }
    List<MetricValue> figures = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      try {
        figures.add(QueryFigure.of(JdbcRows.column(rows, i, LogicalType.BOOLEAN).reader().read()));
      } catch (DateTimeException e) {
        figures.add(QueryFigure.NO_FIGURE);
      }
    }
    return rows.next() ? misshapen : figures;
  }
}
