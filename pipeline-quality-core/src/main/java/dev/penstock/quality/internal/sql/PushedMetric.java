package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.ValueReader;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A metric that is pushed down to a database, as some aggregates of one query.
 *
 * @param hitsFilter what follows WHERE in a query for the rows that were counted; may be empty
 * @param nullsFilter the same for the rows that have a null in a primary key
 */
record PushedMetric(
    DataMetric metric,
    List<String> aggregates,
    AggregateReader reading,
    String hitsFilter,
    String nullsFilter) {
  /** Makes the measure from the query's one row; empty if the row engine must decide after all. */
  interface AggregateReader {
    Optional<MetricValue> from(ResultSet row, int first) throws SQLException;
  }

  static Optional<PushedMetric> of(DataMetric metric, Function<DataColumn, SqlColumn> columns) {
    if (metric.columns().stream().anyMatch(column -> column.parent().isPresent())) {
      return Optional.empty();
    }
    if (metric instanceof DataMetric.BadValues violations) {
      return violations(violations, columns.apply(violations.column()));
    }
    if (metric instanceof DataMetric.MinMaxSum aggregate) {
      return figures(aggregate, columns.apply(aggregate.column()));
    }
    return metric instanceof DataMetric.RepeatedKeys repeats
        ? repeats(repeats, columns)
        : Optional.empty();
  }

  /** Makes DuckDB decode a column of a file, to find damage and values that its type forbids. */
  static PushedMetric decoding(DataMetric.ColumnPresence metric, SqlColumn sql) {
    List<String> hash = List.of("max(hash(" + sql.sql() + "))");
    return new PushedMetric(
        metric, hash, (row, first) -> Optional.of(MetricValue.RowCounts.ZERO), "", "");
  }

  private static Optional<PushedMetric> violations(DataMetric.BadValues metric, SqlColumn sql) {
    AggregateReader reading =
        (row, first) ->
            Optional.of(
                MetricValue.RowCounts.of(row.getLong(first), 0, row.getLong(first + 1) > 0));
    return new SqlConditions(sql, metric.column())
        .breaking(metric.demands())
        .map(
            broken -> {
              List<String> counts = List.of(count(broken), count(broken + " AND " + sql.isNan()));
              return new PushedMetric(metric, counts, reading, broken, "");
            });
  }

  private static Optional<PushedMetric> figures(DataMetric.MinMaxSum metric, SqlColumn sql) {
    boolean exactSums =
        sql.kind() == SqlColumn.Kind.INTEGER || sql.kind() == SqlColumn.Kind.DECIMAL;
    Optional<String> above = new SqlConditions(sql, metric.column()).above(metric);
    if (above.isEmpty() || !sql.isNaturalFor(metric.column()) || (metric.summed() && !exactSums)) {
      return Optional.empty();
    }
    ValueReader reader = new ValueReader(metric.column().type(), metric.column().spelling());
    String value =
        "("
            + sql.sql()
            + ")"
            + (metric.ceiling().isEmpty() ? "" : " FILTER (WHERE NOT " + above.get() + ")");
    List<String> aggregates =
        List.of(
            count(sql.isNotFinite()),
            "count" + value,
            metric.summed() ? "CAST(sum" + value + " AS VARCHAR)" : "NULL",
            "CAST(min" + value + " AS VARCHAR)",
            "CAST(max" + value + " AS VARCHAR)",
            count(above.get()));
    AggregateReader reading =
        (row, first) -> {
          if (row.getLong(first) > 0) {
            return Optional.empty();
          }
          List<Optional<BigDecimal>> figures = new ArrayList<>();
          for (int i = first + 2; i <= first + 4; i++) {

            Optional<ParsedValue> figure =
                Optional.ofNullable(row.getString(i)).map(sql::parse).map(reader::read);
            if (figure.filter(ParsedValue.SpecialValue.class::isInstance).isPresent()) {
              return Optional.empty();
            }
            figures.add(figure.map(it -> ((ParsedValue.ExactValue) it).number()));
          }
          return Optional.of(
              new MetricValue.ColumnStats(
                  row.getLong(first + 1),
                  row.getLong(first + 5),
                  MatchedRows.NONE,
                  figures.get(0).orElse(BigDecimal.ZERO),
                  figures.get(1),
                  figures.get(2)));
        };
    return Optional.of(new PushedMetric(metric, aggregates, reading, "", ""));
  }

  private static Optional<PushedMetric> repeats(
      DataMetric.RepeatedKeys metric, Function<DataColumn, SqlColumn> columns) {
    if (!metric.columns().stream()
        .allMatch(column -> columns.apply(column).keepsIdentity(column))) {
      return Optional.empty();
    }
    List<String> names = metric.columns().stream().map(columns).map(SqlColumn::sql).toList();
    String keyed =
        names.stream()
            .map(name -> name + " IS NOT NULL")
            .collect(joining(metric.primary() ? " AND " : " OR ", "(", ")"));
    String key = String.join(", ", names);
    String repeats =
        "%s - count(DISTINCT (%s)) FILTER (WHERE %s)".formatted(count(keyed), key, keyed);
    List<String> counts = List.of(repeats, metric.primary() ? count("NOT " + keyed) : "0");
    AggregateReader reading =
        (row, first) ->
            Optional.of(
                MetricValue.RowCounts.of(row.getLong(first), row.getLong(first + 1), false));
    String later =
        "%s QUALIFY row_number() OVER (PARTITION BY %s ORDER BY %s) > 1"
            .formatted(keyed, key, SqlEngine.PLACE);
    return Optional.of(new PushedMetric(metric, counts, reading, later, "NOT " + keyed));
  }

  private static String count(String condition) {
    return "count(*) FILTER (WHERE " + condition + ")";
  }
}
