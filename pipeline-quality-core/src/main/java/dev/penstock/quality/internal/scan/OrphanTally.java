package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.MetricPlan;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.ColumnGap;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds, exactly, the keys that their target does not have. */
final class OrphanTally implements MetricTally {
  private final DataMetric.OrphanKeys metric;
  private final Optional<RowSource> target;
  private final boolean ownRows;
  private final KeyLog log;
  private final KeyBytes key = new KeyBytes();
  private final Map<String, ColumnGap> gaps = new HashMap<>();
  private final RowCounter oversized = new RowCounter();

  OrphanTally(DataMetric.OrphanKeys metric, MetricPlan plan, KeyLog log) {
    this.metric = metric;
    this.log = log;
    target = plan.related().apply(metric);
    ownRows = target.isEmpty() && metric.own();
  }

  @Override
  public List<DataColumn> moreColumns() {
    return ownRows ? metric.targetColumns() : List.of();
  }

  @Override
  public void accept(RowBatch batch) {
    if (ownRows) {
      add(batch, true);
    }
    if (ownRows || target.isPresent()) {
      add(batch, false);
    }
  }

  @Override
  public void partEnded(Map<String, ColumnGap> more) {
    if (ownRows) {
      gaps.putAll(more);
    }
  }

  @Override
  public void finish(RowBatch batch, Map<DataMetric, MetricValue> measures)
      throws InterruptedException {
    measures.put(metric, measure(batch));
    close();
  }

  @Override
  public void close() {
    log.close();
  }

  private MetricValue measure(RowBatch batch) throws InterruptedException {
    String name = metric.targetNames().get(0);
    if (!ownRows && target.isEmpty()) {
      return MetricValue.NotMeasured.noDataFor(name);
    }
    try {
      if (target.isPresent()) {
        target.get().read(new RowBatch(metric.targetColumns(), new TargetKeys()));
      }
    } catch (UnreadableDataException e) {
      return new MetricValue.NotMeasured("in " + name + ", " + e.reason());
    }
    Optional<ColumnGap> gap = ColumnGap.among(gaps, metric.targetColumns());
    if (gap.isPresent()) {
      return new MetricValue.NotMeasured("in " + name + ", " + gap.get().cause());
    }
    return oversized.count() > 0
        ? oversized.oversized("the key", batch)
        : MetricValue.RowCounts.of(log.orphans().hits(batch));
  }

  private void add(RowBatch batch, boolean targets) {
    CellVector[] columns =
        KeyBytes.columns(batch, targets ? metric.targetColumns() : metric.columns());
    for (int i = 0; i < columns[0].size(); i++) {
      long ordinal = targets ? KeyLog.TARGET : batch.ordinal(columns[0].row(i));
      key.read(columns, i);
      if (key.isOversized() && !targets) {
        oversized.add(ordinal);
      } else if (key.nulls() == 0) {
        log.add(key, ordinal);
      }
    }
  }

  private final class TargetKeys implements RowBatch.BatchListener {
    @Override
    public void rows(RowBatch batch) {
      add(batch, true);
    }

    @Override
    public void partEnded(Map<String, ColumnGap> more) {
      gaps.putAll(more);
    }
  }
}
