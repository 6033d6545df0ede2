package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.measure.Plan;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Cells;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.RowSource;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds, exactly, the keys that their target does not have. */
final class OrphanTally implements Tally {
  private final Metric.Orphans metric;
  private final Optional<RowSource> target;
  private final boolean ownRows;
  private final KeyLog log;
  private final Key key = new Key();
  private final Map<String, Gap> gaps = new HashMap<>();
  private final Counter oversized = new Counter();

  OrphanTally(Metric.Orphans metric, Plan plan, KeyLog log) {
    this.metric = metric;
    this.log = log;
    target = plan.related().apply(metric);
    ownRows = target.isEmpty() && metric.own();
  }

  @Override
  public List<Column> moreColumns() {
    return ownRows ? metric.targetColumns() : List.of();
  }

  @Override
  public void accept(Batch batch) {
    if (ownRows) {
      add(batch, true);
    }
    if (ownRows || target.isPresent()) {
      add(batch, false);
    }
  }

  @Override
  public void partEnded(Map<String, Gap> more) {
    if (ownRows) {
      gaps.putAll(more);
    }
  }

  @Override
  public void finish(Batch batch, Map<Metric, Measure> measures) throws InterruptedException {
    measures.put(metric, measure(batch));
    close();
  }

  @Override
  public void close() {
    log.close();
  }

  private Measure measure(Batch batch) throws InterruptedException {
    String name = metric.targetNames().get(0);
    if (!ownRows && target.isEmpty()) {
      return Measure.Failure.noDataFor(name);
    }
    try {
      if (target.isPresent()) {
        target.get().read(new Batch(metric.targetColumns(), new TargetKeys()));
      }
    } catch (UnreadableDataException e) {
      return new Measure.Failure("in " + name + ", " + e.reason());
    }
    Optional<Gap> gap = Gap.among(gaps, metric.targetColumns());
    if (gap.isPresent()) {
      return new Measure.Failure("in " + name + ", " + gap.get().cause());
    }
    return oversized.count() > 0
        ? oversized.oversized("the key", batch)
        : Measure.Count.of(log.orphans().hits(batch));
  }

  private void add(Batch batch, boolean targets) {
    Cells[] columns = Key.columns(batch, targets ? metric.targetColumns() : metric.columns());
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

  private final class TargetKeys implements Batch.Listener {
    @Override
    public void rows(Batch batch) {
      add(batch, true);
    }

    @Override
    public void partEnded(Map<String, Gap> more) {
      gaps.putAll(more);
    }
  }
}
