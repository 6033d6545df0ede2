package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.CountNote;
import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.model.DataMetric;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.RowBatch;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.Stream;

/** Finds repeated keys exactly. */
final class RepeatTally implements MetricTally {
  private final DataMetric.RepeatedKeys metric;
  private final KeyLog log;
  private final KeyBytes key = new KeyBytes();
  private final RowCounter nulls = new RowCounter();
  private final RowCounter doubtful = new RowCounter();
  private final RowCounter oversized = new RowCounter();
  private long onBlanks;

  RepeatTally(DataMetric.RepeatedKeys metric, KeyLog log) {
    this.metric = metric;
    this.log = log;
  }

  @Override
  public void accept(RowBatch batch) {
    CellVector[] columns = KeyBytes.columns(batch, metric.columns());
    BitSet inDoubt = new BitSet();
    Stream.of(columns)
        .filter(cells -> metric.primary())
        .forEach(cells -> inDoubt.or(cells.doubtful()));
    for (int i = 0; i < columns[0].size(); i++) {
      long ordinal = batch.ordinal(columns[0].row(i));
      key.read(columns, i);
      if (metric.primary() && key.nulls() > 0) {
        nulls.add(ordinal);
        onBlanks += batch.blanks().get(i) ? 1 : 0;
      } else if (key.isOversized()) {
        oversized.add(ordinal);
      } else if (key.nulls() < columns.length) {
        log.add(key, ordinal);
        if (inDoubt.get(i)) {
          doubtful.add(ordinal);
        }
      }
    }
  }

  @Override
  public void finish(RowBatch batch, Map<DataMetric, MetricValue> measures)
      throws InterruptedException {
    if (oversized.count() > 0) {
      measures.put(metric, oversized.oversized("the key", batch));
    } else {
      MatchedRows repeats = log.repeats().hits(batch);
      measures.put(
          metric,
          new MetricValue.RowCounts(
              repeats, nulls.hits(batch), doubtful.hits(batch), onBlanks, false, CountNote.NONE));
    }
    close();
  }

  @Override
  public void close() {
    log.close();
  }
}
