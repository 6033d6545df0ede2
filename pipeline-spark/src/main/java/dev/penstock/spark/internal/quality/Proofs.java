package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.measure.Hits;
import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Demand;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.sql.SqlColumn;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Measures from footers alone. Where a demand that holds for a column's two ends holds for all
 * between, the row engine is asked about just those two.
 */
record Proofs(Frame frame, Findings findings) {
  void prove(Map<Integer, Footers.Summary> summaries)
      throws UnreadableDataException, InterruptedException {
    for (var entry : summaries.entrySet()) {
      int part = entry.getKey();
      Footers.Summary summary = entry.getValue();
      findings.putRows(part, summary.rows());
      for (Metric metric : findings.open(part)) {
        if (metric instanceof Metric.OfColumn one && Frame.isFlat(metric)) {
          Spread spread = summary.columns().get(frame.position(one.column().name()));
          if (spread != null) {
            prove(one, spread, summary.rows())
                .ifPresent(measure -> findings.put(part, metric, measure));
          }
        }
      }
    }
  }

  private Optional<Measure> prove(Metric.OfColumn metric, Spread spread, long rows)
      throws UnreadableDataException, InterruptedException {
    if (metric instanceof Metric.Violations violations) {
      return violations(violations, spread);
    }
    SqlColumn sql = frame.sql(metric.column());
    return metric instanceof Metric.Aggregate aggregate
            && !aggregate.summed()
            && spread.ends().isPresent()
            && sql.isNaturalFor(metric.column())
            && measure(metric, spread.ends().get()) instanceof Measure.Figures ends
            && ends.unusable().count() == 0
            && ends.above() == 0
        ? Optional.of(
            new Measure.Figures(
                rows - spread.nulls(), 0, Hits.NONE, BigDecimal.ZERO, ends.min(), ends.max()))
        : Optional.empty();
  }

  private Optional<Measure> violations(Metric.Violations metric, Spread spread)
      throws UnreadableDataException, InterruptedException {
    boolean countsNulls = metric.isOptional() || metric.demands().contains(new Demand.NotNull());
    Optional<Measure> onlyNulls =
        Optional.of(Measure.Count.of(Hits.of(countsNulls ? spread.nulls() : 0)));
    if (metric.demands().equals(List.of(new Demand.NotNull()))) {
      return onlyNulls;
    }
    Optional<List<Object>> ends =
        spread
            .ends()
            .filter(
                two ->
                    Set.copyOf(two).size() <= 1
                        || metric.demands().stream()
                            .allMatch(demand -> holdsBetween(demand, metric.column())));
    return ends.isPresent()
            && measure(metric, ends.get()) instanceof Measure.Count count
            && count.total() == 0
        ? onlyNulls
        : Optional.empty();
  }

  private boolean holdsBetween(Demand demand, Column column) {
    SqlColumn sql = frame.sql(column);
    if (demand instanceof Demand.InPartition) {
      return (sql.kind() == SqlColumn.Kind.DATE || sql.kind() == SqlColumn.Kind.TIMESTAMPTZ)
          && sql.keepsIdentity(column);
    }
    return demand instanceof Demand.NotNull
        || (demand instanceof Demand.Within && sql.isNaturalFor(column));
  }

  private static Measure measure(Metric.OfColumn metric, List<Object> values)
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
