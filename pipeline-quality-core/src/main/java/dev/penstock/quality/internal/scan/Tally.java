package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.Measure;
import dev.penstock.quality.internal.model.Column;
import dev.penstock.quality.internal.model.Metric;
import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Gap;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.util.List;
import java.util.Map;

/** What is kept for a metric while the rows go by. */
public interface Tally {
  /** The columns that it reads, besides those of its metric. */
  default List<Column> moreColumns() {
    return List.of();
  }

  void accept(Batch batch) throws InterruptedException;

  default void partEnded(Map<String, Gap> gaps) {}

  /** Adds what it found. The {@code batch} is empty by now, but knows where each row was. */
  void finish(Batch batch, Map<Metric, Measure> measures)
      throws UnreadableDataException, InterruptedException;

  default void close() {}
}
