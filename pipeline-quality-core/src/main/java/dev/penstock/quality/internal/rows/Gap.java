package dev.penstock.quality.internal.rows;

import dev.penstock.quality.internal.model.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a part of the data cannot supply a column.
 *
 * @param absent true if the column is not there
 * @param present true if it is there, with values that cannot be read; neither holds for a column
 *     that cannot be told from another
 * @param cause a clause that holds no cell value
 */
public record Gap(boolean absent, boolean present, String cause) {
  public Gap(boolean absent, String cause) {
    this(absent, false, cause);
  }

  /** For a column whose values cannot be read. */
  public static Gap unreadable(String cause) {
    return new Gap(false, true, cause);
  }

  /** The gap that keeps the first of some columns from being read. */
  public static Optional<Gap> among(Map<String, Gap> gaps, List<Column> columns) {
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(gaps.get(column.root().name())))
        .findFirst();
  }
}
