package dev.penstock.quality.internal.rows;

import dev.penstock.quality.internal.model.DataColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a part of the data cannot supply a column.
 *
 * @param cause a clause that holds no cell value
 */
public record ColumnGap(Kind kind, String cause) {
  /** What is wrong with the column. */
  public enum Kind {
    /** It is not there. */
    ABSENT,
    /** It cannot be told from another. */
    AMBIGUOUS,
    /** It is there, with values that cannot be read. */
    UNREADABLE
  }

  /** The gap that keeps the first of some columns from being read. */
  public static Optional<ColumnGap> among(Map<String, ColumnGap> gaps, List<DataColumn> columns) {
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(gaps.get(column.root().name())))
        .findFirst();
  }
}
