package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.measure.MatchedRows;
import dev.penstock.quality.internal.measure.MetricValue;
import dev.penstock.quality.internal.rows.RowBatch;
import java.util.Arrays;

/** Counts rows, and remembers the earliest few. */
final class RowCounter {
  private final long[] first = new long[MatchedRows.MAX_SHOWN];
  private long count;
  private long last = -1;

  /** Counts a row, unless it is the same as the last. Rows may come in any order. */
  boolean add(long ordinal) {
    if (ordinal == last) {
      return false;
    }
    last = ordinal;
    addValue(ordinal);
    return true;
  }

  /** Counts a value, of which a row may have several. */
  void addValue(long ordinal) {
    int at = (int) Math.min(count++, first.length);
    if (at == first.length && ordinal >= first[--at]) {
      return;
    }
    for (; at > 0 && first[at - 1] > ordinal; at--) {
      first[at] = first[at - 1];
    }
    first[at] = ordinal;
  }

  void addAll(RowCounter other) {
    long total = count + other.count;
    Arrays.stream(other.first).limit(other.count).forEach(this::addValue);
    count = total;
  }

  long count() {
    return count;
  }

  /** Forgets all but the first rows that were added, in order. */
  void truncate(long kept) {
    count = kept;
  }

  MatchedRows hits(RowBatch batch) {
    return !batch.isOrdered()
        ? MatchedRows.of(count)
        : new MatchedRows(
            count,
            Arrays.stream(first).limit(count).distinct().mapToObj(batch::rowNumber).toList());
  }

  /** The failure of a metric, if the counted rows hold numbers too large to compute with. */
  MetricValue oversized(String subject, RowBatch batch) {
    return MetricValue.NotMeasured.oversized(
        subject, batch.isOrdered() ? " in " + hits(batch).describe() : "");
  }
}
