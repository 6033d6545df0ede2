package dev.penstock.quality.internal.engine;

import dev.penstock.quality.internal.model.Column;

/** Counts the rows that lie outside the output's partition. A null lies in no partition. */
final class PartitionTally implements Tally {
  private final PartitionSpan span;
  private final Column column;
  private final int index;
  private final Hits outside = new Hits();
  private long blanksSeen;

  PartitionTally(PartitionSpan span, Column column, Cells cells) {
    this.span = span;
    this.column = column;
    this.index = cells.indexOf(column);
  }

  @Override
  public void accept(Cells row) {
    String text = row.text(index);
    if (text == null || !span.contains(text)) {
      outside.add(row);
      blanksSeen += row.isBlank() ? 1 : 0;
    }
  }

  @Override
  public Verdict verdict(long rows) {
    return Verdict.ofViolations(
        outside.count(),
        "The column %s is not a day or time of the partition %s in %s."
            .formatted(column.name(), span.partition(), outside.describe()));
  }

  @Override
  public boolean hingesOn(long blanks, long rows) {
    return blanksSeen > 0 && blanksSeen == outside.count();
  }
}
