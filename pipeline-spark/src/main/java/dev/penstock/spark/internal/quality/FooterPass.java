package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.ValueRule;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.SqlColumn;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Measures from Parquet footers alone. If a demand holds for all values between two that meet it,
 * the row engine needs to see only the column's minimum and maximum.
 */
record FooterPass(CheckedFrame frame, PartMetrics findings) {
  void prove(Map<Integer, ParquetFooters.FooterSummary> summaries)
      throws UnreadableDataException, InterruptedException {
    for (var entry : summaries.entrySet()) {
      int part = entry.getKey();
      ParquetFooters.FooterSummary summary = entry.getValue();
      findings.putRows(part, summary.rows());
      for (DataMetric metric : findings.unmeasured(part)) {
        if (metric instanceof DataMetric.OfColumn one && CheckedFrame.isFlat(metric)) {
          FooterStats stats = summary.columns().get(frame.position(one.column().name()));
          if (stats != null) {
            prove(one, stats, summary.rows())
                .ifPresent(measure -> findings.put(part, metric, measure));
          }
        }
      }
    }
  }

  private Optional<MetricValue> prove(DataMetric.OfColumn metric, FooterStats stats, long rows)
      throws UnreadableDataException, InterruptedException {
    if (metric instanceof DataMetric.BadValues violations) {
      return violations(violations, stats);
    }
    SqlColumn sql = frame.sql(metric.column());
    if (metric instanceof DataMetric.MinMaxSum aggregate
        && !aggregate.summed()
        && stats.ends().isPresent()
        && sql.isNaturalFor(metric.column())
        && measure(metric, stats.ends().get()) instanceof MetricValue.ColumnStats ends
        && ends.unusable().count() + ends.above() == 0) {
      long values = rows - stats.nulls();
      return Optional.of(
          new MetricValue.ColumnStats(
              values, 0, MatchedRows.NONE, BigDecimal.ZERO, ends.min(), ends.max()));
    }
    return Optional.empty();
  }

  private Optional<MetricValue> violations(DataMetric.BadValues metric, FooterStats stats)
      throws UnreadableDataException, InterruptedException {
    boolean countsNulls = metric.isOptional() || metric.demands().contains(new ValueRule.NotNull());
    Optional<MetricValue> onlyNulls =
        Optional.of(MetricValue.RowCounts.of(countsNulls ? stats.nulls() : 0, 0, false));
    if (metric.demands().equals(List.of(new ValueRule.NotNull()))) {
      return onlyNulls;
    }
    boolean between = metric.demands().stream().allMatch(it -> holdsBetween(it, metric.column()));
    Optional<List<Object>> ends =
        stats.ends().filter(two -> between || Set.copyOf(two).size() <= 1);
    return ends.isPresent()
            && measure(metric, ends.get()) instanceof MetricValue.RowCounts count
            && count.total() == 0
        ? onlyNulls
        : Optional.empty();
  }

  private boolean holdsBetween(ValueRule demand, DataColumn column) {
    SqlColumn sql = frame.sql(column);
    if (demand instanceof ValueRule.InPartition) {
      return (sql.kind() == SqlColumn.Kind.DATE || sql.kind() == SqlColumn.Kind.TIMESTAMPTZ)
          && sql.keepsIdentity(column);
    }
    return demand instanceof ValueRule.NotNull
        || (demand instanceof ValueRule.ValueBound && sql.isNaturalFor(column));
  }

  private static MetricValue measure(DataMetric.OfColumn metric, List<Object> values)
      throws UnreadableDataException, InterruptedException {
    return RowPass.measure(
            List.of(metric),
            batch -> {
              for (Object value : values) {
                batch.top().get(0).add(value);
                batch.endRow();
              }
            })
        .get(0);
  }
}
