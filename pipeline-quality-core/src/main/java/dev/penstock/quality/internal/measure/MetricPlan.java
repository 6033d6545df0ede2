package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.model.ContractTable;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.model.DataMetric.OrphanKeys;
import dev.penstock.quality.internal.model.DataMetric.SqlQuery;
import dev.penstock.quality.internal.rows.RowSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * The metrics that an engine is to measure in one part.
 *
 * @param related finds the data that a relationship points at
 * @param progress told the number of rows so far, where an engine reads them one by one
 */
public record MetricPlan(
    ContractTable table,
    List<DataMetric> metrics,
    Function<OrphanKeys, Optional<RowSource>> related,
    LongConsumer progress) {
  /** The names of the top-level columns that the metrics read. */
  public List<String> columnNames() {
    return metrics.stream()
        .flatMap(metric -> metric.columns().stream())
        .map(column -> column.root().name())
        .distinct()
        .toList();
  }

  public List<SqlQuery> queries() {
    return metrics.stream().filter(SqlQuery.class::isInstance).map(SqlQuery.class::cast).toList();
  }

  public MetricPlan only(List<DataMetric> some) {
    return new MetricPlan(table, some, related, progress);
  }
}
