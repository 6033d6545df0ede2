package dev.penstock.runtime.internal.model.quality;

import java.io.Serializable;
import java.util.List;

/**
 * What was found out about a CSV file, which is all that it takes to read the file in the same way
 * again. It holds no text of the file but the separator.
 *
 * @param headerLine the line on which the header starts, from 1
 * @param padded whether the file is written as {@code a, b}, so that space is no part of a value
 * @param columns those that a contract names otherwise than the header, or that have a notation
 */
public record CsvLayout(
    String separator, long headerLine, boolean padded, List<CsvLayout.CsvColumn> columns)
    implements Serializable {

  /** The same rows, with the names and values that the file has. */
  public CsvLayout asWritten() {
    return new CsvLayout(separator, headerLine, padded, List.of());
  }

  /**
   * One column.
   *
   * @param position in the header, from 0
   * @param name as the contract spells it
   */
  public record CsvColumn(int position, String name, CsvNotation notation)
      implements Serializable {}

  /** How a column's values are written. */
  public enum CsvNotation {
    /** They are taken as they are. */
    PLAIN,
    /** Numbers such as {@code 1,5}. */
    DECIMAL_COMMA,
    /** Numbers of which the file does not show whether {@code 1.500} has decimals or thousands. */
    DOUBTFUL_POINT,
    /** Dates or timestamps, of which those such as {@code 03/04/2026} cannot be read. */
    DATE,
    /** Dates or timestamps in which {@code 03/04/2026} is in April. */
    DAY_FIRST,
    /** Dates or timestamps in which {@code 03/04/2026} is in March. */
    MONTH_FIRST
  }
}
