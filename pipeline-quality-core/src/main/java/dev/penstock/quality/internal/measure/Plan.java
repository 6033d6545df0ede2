package dev.penstock.quality.internal.measure;

import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.model.Table;
import dev.penstock.quality.internal.rows.RowSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;

/**
 * What to measure.
 *
 * @param related finds the data that a relationship points at
 * @param progress told the number of rows so far, where an engine reads them one by one
 */
public record Plan(
    Table table,
    List<Metric> metrics,
    Function<Metric.Orphans, Optional<RowSource>> related,
    LongConsumer progress) {
  public Plan only(List<Metric> some) {
    return new Plan(table, some, related, progress);
  }
}
