package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.sql.ParquetField.FieldKind;
import dev.penstock.quality.internal.value.LogicalType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides how rules in DuckDB see the columns of Parquet files, given what was found in them.
 *
 * @param file what messages call the first file
 * @param cutShort the positions of the columns that hold nanoseconds
 * @param shifted by position, a file in which the column has values that a {@link LegacyCalendar}
 *     shifts
 */
record ParquetRelation(
    String file, List<ParquetField> columns, Set<Integer> cutShort, Map<Integer, String> shifted) {
  /** Whether INT96 must be read as a struct, which DuckDB does for all columns or for none. */
  boolean needsWholeInt96() {
    return cutShort.stream().anyMatch(i -> columns.get(i).shape() == FieldKind.INT96);
  }

  /** A column that is not {@code wanted} is only for SQL rules. */
  SqlRelation.RelationField field(int position, boolean wanted) {
    ParquetField column = columns.get(position);
    String value = "c" + position;
    boolean int96 = column.shape() == FieldKind.INT96;
    String sql =
        (int96 ? needsWholeInt96() : column.countsNanoseconds()) ? column.microsOf(value) : value;
    boolean comparable =
        wanted
            && column.fault().isEmpty()
            && !(int96 && cutShort.contains(position))
            && !shifted.containsKey(position);
    String compared = column.isUnmarkedInstant() ? "CAST(" + sql + " AS TIMESTAMPTZ)" : value;
    NanosecondForms forms =
        cutShort.contains(position)
            ? NanosecondForms.of(LogicalType.TIMESTAMP, sql, column.restOf(value))
            : NanosecondForms.widened(LogicalType.TIMESTAMP, sql);
    return new SqlRelation.RelationField(
        column.name(),
        sql,
        Optional.of(compared).filter(unused -> comparable),
        queryFault(position),
        Optional.of(forms).filter(unused -> column.countsNanoseconds()));
  }

  private Optional<String> queryFault(int position) {
    ParquetField column = columns.get(position);
    if (shifted.containsKey(position)) {
      return Optional.of(
          column.about(
              shifted.get(position), LegacyCalendar.fault(column, "which a query would misread")));
    }
    if (column.shape() != FieldKind.INT96
        && column.hasInt96()
        && (needsWholeInt96() || cutShort.contains(position))) {
      return Optional.of(
          column.about(
              file,
              "nests the type INT96, which a query cannot read where the data has nanoseconds; write it as TIMESTAMP(MICROS), or as a column of its own"));
    }
    if (!column.countsNanoseconds() && cutShort.contains(position)) {
      return Optional.of(
          column.about(
              file,
              "nests the type TIMESTAMP(NANOS), whose nanoseconds a query would round; write it in microseconds, or as a column of its own"));
    }
    return column.queryFault().map(fault -> column.about(file, fault));
  }
}
