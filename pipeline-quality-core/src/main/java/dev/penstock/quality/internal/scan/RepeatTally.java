package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.measure.Note;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Cells;
import java.util.BitSet;
import java.util.Map;
import java.util.stream.Stream;

/** Finds repeated keys exactly. */
final class RepeatTally implements Tally {
  private final Metric.Repeats metric;
  private final KeyLog log;
  private final Key key = new Key();
  private final Counter nulls = new Counter();
  private final Counter doubtful = new Counter();
  private final Counter oversized = new Counter();
  private long onBlanks;

  RepeatTally(Metric.Repeats metric, KeyLog log) {
    this.metric = metric;
    this.log = log;
  }

  @Override
  public void accept(Batch batch) {
    Cells[] columns = Key.columns(batch, metric.columns());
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
  public void finish(Batch batch, Map<Metric, Measure> measures) throws InterruptedException {
    measures.put(
        metric,
        oversized.count() > 0
            ? oversized.oversized("the key", batch)
            : new Measure.Count(
                log.repeats().hits(batch),
                nulls.hits(batch),
                doubtful.hits(batch),
                onBlanks,
                false,
                Note.NONE));
    close();
  }

  @Override
  public void close() {
    log.close();
  }
}
