package dev.penstock.quality.internal.rows;

import java.util.Map;

/** Receives rows, part by part. */
public interface RowSink {
  /**
   * Starts a part, such as a file. A part without even a header is not announced.
   *
   * @param name for messages; empty if the data has no other part
   * @param gaps the columns that this part cannot supply, by name
   */
  void begin(String name, Map<String, Gap> gaps);

  /** Takes the part's next row, which is valid only during the call. */
  void accept(Row row);
}
