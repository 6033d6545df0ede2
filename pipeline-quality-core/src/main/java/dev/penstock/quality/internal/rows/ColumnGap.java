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
  public enum Kind {
    /** The data does not have the column. */
    ABSENT,
    /** The column cannot be told from another. */
    AMBIGUOUS,
    /** The data has the column, but its values cannot be read. */
    UNREADABLE
  }

  /** The gap of the first of these columns that has one. */
  public static Optional<ColumnGap> among(Map<String, ColumnGap> gaps, List<DataColumn> columns) {
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(gaps.get(column.root().name())))
        .findFirst();
  }
}
