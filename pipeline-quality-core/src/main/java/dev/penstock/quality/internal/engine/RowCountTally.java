package dev.penstock.quality.internal.engine;

import dev.penstock.quality.internal.model.Threshold;
import java.math.BigDecimal;

/** Judges the number of rows. */
record RowCountTally(Threshold threshold) implements Tally {
  @Override
  public Verdict verdict(long rows) {
    return Verdict.of(
        threshold.isMetBy(rows),
        BigDecimal.valueOf(rows),
        "The data has " + Hits.rows(rows) + "; the count " + threshold.describe() + ".");
  }

  @Override
  public boolean hingesOn(long blanks, long rows) {
    return threshold.isMetBy(rows) != threshold.isMetBy(rows - blanks);
  }
}
