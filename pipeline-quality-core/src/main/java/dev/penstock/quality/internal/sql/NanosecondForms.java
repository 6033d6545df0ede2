package dev.penstock.quality.internal.sql;

import dev.penstock.quality.internal.value.LogicalType;

/**
 * SQL expressions for a column of times with nanoseconds, which DuckDB's ordinary types would cut
 * to microseconds.
 *
 * @param exact in a type of nanoseconds. It has a zone, since DuckDB rounds the one that has none
 * @param magnified in the ordinary type, with each of the lost nanoseconds as a microsecond, so
 *     that values that the cut made equal are in their true order again
 */
record NanosecondForms(LogicalType type, String exact, String magnified) {
  /** The expression {@code micros} gives the value cut short, and {@code rest} what it lost. */
  static NanosecondForms of(LogicalType type, String micros, String rest) {
    String later = "%s + to_microseconds(%s)".formatted(micros, rest);
    if (type == LogicalType.TIME) {
      String exact =
          """
          CAST(CASE WHEN %2$s = 0 THEN CAST(%1$s AS VARCHAR)
               ELSE strftime(DATE '1970-01-01' + %1$s, '%%H:%%M:%%S.%%f') || printf('%%03d', %2$s) END AS TIME_NS)"""
              .formatted(micros, rest);
      return new NanosecondForms(
          type,
          exact,
          "CASE WHEN %1$s < %2$s THEN TIME '24:00:00' ELSE %1$s END".formatted(later, micros));
    }
    String exact =
        """
        CAST(CASE WHEN isfinite(%1$s) THEN make_timestamp_ns(epoch_us(%1$s) * 1000 + %2$s)
             ELSE CAST(CAST(%1$s AS VARCHAR) AS TIMESTAMP_NS) END AS TIMESTAMPTZ_NS)"""
            .formatted(micros, rest);
    return new NanosecondForms(type, exact, later);
  }

  /**
   * The forms of a column with no nanoseconds, so that a query can compare it with one that has.
   */
  static NanosecondForms widened(LogicalType type, String sql) {
    return new NanosecondForms(type, of(type, sql, "0").exact, sql);
  }
}
