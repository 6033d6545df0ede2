package dev.penstock.quality.internal.rows;

/** Data in any format that can be read as rows. */
public interface RowSource {
  /** Gives every row to {@code batch}, in order, and ends each part that it begins. */
  void read(RowBatch batch) throws UnreadableDataException, InterruptedException;
}
