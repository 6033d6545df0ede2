package dev.penstock.quality.internal.rows;

import java.util.List;

/** Data in some format, as rows. */
public interface RowSource {
  /**
   * Gives every row to {@code sink}, in order.
   *
   * @param columns distinct names, in the order in which rows are to hold their cells
   */
  void read(List<String> columns, RowSink sink)
      throws UnreadableDataException, InterruptedException;
}
