package dev.penstock.spark.internal.stream.source;

import java.time.Instant;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;

/**
 * A window that an aggregation puts a record in. Sliding windows have several of these, and an
 * aggregation by the event time itself has one of no length.
 *
 * @param window an expression over the record, which depends on the time alone
 */
record WindowOfTime(Expression window, Expression time) {
  record WindowSpan(Instant start, Instant end) {}

  static Literal literal(Instant time) {
    return new Literal(DateTimeUtils.instantToMicros(time), DataTypes.TimestampType);
  }

  WindowSpan at(Instant instant) {
    Object value = withTime(window, literal(instant)).eval(InternalRow.empty());
    return value instanceof InternalRow span
        ? new WindowSpan(
            DateTimeUtils.microsToInstant(span.getLong(0)),
            DateTimeUtils.microsToInstant(span.getLong(1)))
        : new WindowSpan(instant, instant);
  }

  private Expression withTime(Expression part, Expression value) {
    return part.equals(time) ? value : part.mapChildren(child -> withTime(child, value));
  }
}
