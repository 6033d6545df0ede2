package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.sql.SqlColumn;
import dev.penstock.quality.internal.sql.SqlConditions;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Counts the rows, and measures what SQL is sure to get right, with one generated aggregate. */
final class AggregatePass {
  /** Spark stops generating code above 100 fields, and a sum may take two. */
  private static final int MAX_FIELDS = 96;

  /** Reads a metric's value from its aggregates; empty if the row engine must decide. */
  private interface RowDecoder {
    Optional<MetricValue> from(Row row, int first);
  }

  private record SparkAggregate(DataMetric metric, List<String> aggregates, RowDecoder reading) {}

  private final CheckedFrame frame;
  private final PartMetrics findings;

  AggregatePass(CheckedFrame frame, PartMetrics findings) {
    this.frame = frame;
    this.findings = findings;
  }

  void measure() {
    List<SparkAggregate> query = new ArrayList<>();
    int fields = 0;
    for (DataMetric.OfColumn metric : findings.unmeasured(DataMetric.OfColumn.class)) {
      Optional<SparkAggregate> pushed =
          CheckedFrame.isFlat(metric) ? push(metric) : Optional.empty();
      if (pushed.isPresent()) {
        int more =
            pushed.get().aggregates().size() + (metric instanceof DataMetric.MinMaxSum ? 1 : 0);
        if (fields + more > MAX_FIELDS) {
          run(query);
          query.clear();
          fields = 0;
        }
        query.add(pushed.get());
        fields += more;
      }
    }
    if (!query.isEmpty() || !findings.knowsRows()) {
      run(query);
    }
  }

  private Optional<SparkAggregate> push(DataMetric.OfColumn metric) {
    SqlColumn sql = frame.sql(metric.column());
    if (metric instanceof DataMetric.MinMaxSum aggregate) {
      return figures(aggregate, sql);
    }
    // The partition rule differs for each part, so it cannot be one shared aggregate.
    Optional<String> broken =
        metric instanceof DataMetric.BadValues violations && !violations.isOptional()
            ? new SqlConditions(sql, metric.column()).breaking(violations.demands())
            : Optional.empty();
    if (broken.filter(SqlConditions.NEVER::equals).isPresent()) {
      findings.putEverywhere(metric, MetricValue.RowCounts.ZERO);
      return Optional.empty();
    }
    boolean floating = !sql.isNan().equals(SqlConditions.NEVER);
    RowDecoder reading =
        (row, first) -> {
          boolean nan = floating && row.getLong(first + 1) > 0;
          return Optional.of(MetricValue.RowCounts.of(row.getLong(first), 0, nan));
        };
    return broken.map(
        it -> {
          List<String> both = List.of(count(it), count(it + " AND " + sql.isNan()));
          return new SparkAggregate(metric, floating ? both : both.subList(0, 1), reading);
        });
  }

  private static Optional<SparkAggregate> figures(DataMetric.MinMaxSum metric, SqlColumn sql) {
    boolean exactSums =
        sql.kind() == SqlColumn.Kind.INTEGER || sql.kind() == SqlColumn.Kind.DECIMAL;
    String number =
        switch (sql.kind()) {
          case INTEGER, DECIMAL, DOUBLE, FLOAT -> sql.sql();
          case DATE -> "unix_date(" + sql.sql() + ")";
          case TIMESTAMPTZ -> "unix_micros(" + sql.sql() + ")";
          default -> "";
        };
    Optional<String> above = new SqlConditions(sql, metric.column()).above(metric);
    if (number.isEmpty()
        || above.isEmpty()
        || !sql.isNaturalFor(metric.column())
        || (metric.summed() && !exactSums)) {
      return Optional.empty();
    }
    String value =
        metric.ceiling().isEmpty() ? number : "IF(" + above.get() + ", NULL, " + number + ")";
    List<String> aggregates = new ArrayList<>();
    List.of("count", "min", "max").forEach(name -> aggregates.add(name + "(" + value + ")"));
    aggregates.add(metric.summed() ? "try_sum(" + value + ")" : "0");
    metric.ceiling().ifPresent(unused -> aggregates.add(count(above.get())));
    // NaN is the largest value to Spark, so the two ends show whether every value is finite.
    RowDecoder reading =
        (row, first) -> {
          Optional<BigDecimal> min = figure(row.get(first + 1));
          Optional<BigDecimal> max = figure(row.get(first + 2));
          long later = metric.ceiling().isEmpty() ? 0 : row.getLong(first + 4);
          return figure(row.get(first + 3))
              .filter(sum -> min.isPresent() && max.isPresent())
              .map(
                  sum ->
                      new MetricValue.ColumnStats(
                          row.getLong(first), later, MatchedRows.NONE, sum, min, max));
        };
    return Optional.of(new SparkAggregate(metric, aggregates, reading));
  }

  /** Empty for what is not finite, and for the null of a sum that overflowed. */
  private static Optional<BigDecimal> figure(@Nullable Object cell) {
    return MetricValue.QueryFigure.of(cell) instanceof MetricValue.QueryFigure scalar
        ? Optional.of(scalar.figure())
        : Optional.empty();
  }

  private void run(List<SparkAggregate> query) {
    Column[] aggregates =
        query.stream()
            .flatMap(pushed -> pushed.aggregates().stream())
            .map(functions::expr)
            .toArray(Column[]::new);
    // Without groups, Spark needs no hash table.
    boolean grouped = findings.parts() > 1;
    Dataset<Row> rows = frame.rows();
    for (Row row :
        (grouped ? rows.groupBy(CheckedFrame.PART) : rows.groupBy())
            .agg(functions.expr("count(*)"), aggregates)
            .collectAsList()) {
      int first = grouped ? 1 : 0;
      int part = grouped ? row.getInt(0) : 0;
      findings.putRows(part, row.getLong(first++));
      for (SparkAggregate pushed : query) {
        pushed
            .reading()
            .from(row, first)
            .ifPresent(measure -> findings.put(part, pushed.metric(), measure));
        first += pushed.aggregates().size();
      }
    }
    IntStream.range(0, findings.parts()).forEach(part -> findings.putRows(part, 0));
  }

  private static String count(String condition) {
    return "count(*) FILTER (WHERE " + condition + ")";
  }
}
