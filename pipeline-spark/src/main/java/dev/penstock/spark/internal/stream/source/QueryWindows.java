package dev.penstock.spark.internal.stream.source;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * The windows of a query's one aggregation. An aggregation by the event time itself has windows of
 * no length.
 */
public final class QueryWindows {
  private final Aggregate aggregation;
  private final Expression key;
  private final List<WindowOfTime> windows = new ArrayList<>();

  /** A window as an expression over a record, in which it depends on the time alone. */
  private record WindowOfTime(Expression window, Expression time) {
    TimeSpan at(Instant instant) {
      Object value = withTime(window, literal(instant)).eval(InternalRow.empty());
      return value instanceof InternalRow span
          ? new TimeSpan(
              DateTimeUtils.microsToInstant(span.getLong(0)),
              DateTimeUtils.microsToInstant(span.getLong(1)))
          : new TimeSpan(instant, instant);
    }

    private Expression withTime(Expression part, Expression value) {
      return part.equals(time) ? value : part.mapChildren(child -> withTime(child, value));
    }
  }

  private record TimeSpan(Instant start, Instant end) {}

  QueryWindows(Aggregate aggregation, Expression key) {
    this.aggregation = aggregation;
    this.key = key;
  }

  /** Sliding windows have one such expression for each window that a record is in. */
  void add(Expression window, Expression time) {
    windows.add(new WindowOfTime(window, time));
  }

  boolean areOf(Aggregate node) {
    return aggregation.equals(node);
  }

  /** When the oldest window begins that a watermark has not closed. */
  public Instant oldestOpen(Instant watermark) {
    return windows.stream()
        .map(window -> window.at(watermark))
        .filter(span -> span.end().isAfter(watermark))
        .map(TimeSpan::start)
        .min(Comparator.naturalOrder())
        .orElse(watermark.plusMillis(1));
  }

  /** The latest end that a window can have which begins before a time. */
  public Instant lastEndBefore(Instant time) {
    TimeSpan any = windows.get(0).at(time);
    return time.plus(Duration.between(any.start(), any.end())).minus(1, ChronoUnit.MICROS);
  }

  /** The query without the windows that end at or before a time. */
  @SuppressWarnings("unchecked")
  public Dataset<Row> endingAfter(Instant time, Dataset<Row> query)
      throws ReflectiveOperationException {
    Expression end =
        key.dataType() instanceof StructType ? new GetStructField(key, 1, Option.empty()) : key;
    LogicalPlan plan =
        filtered(query.queryExecution().analyzed(), new GreaterThan(end, literal(time)));
    // The classes of a frame and a session are in another package in Spark 4.
    return query
        .getClass()
        .getConstructor(query.sparkSession().getClass(), LogicalPlan.class, Encoder.class)
        .newInstance(query.sparkSession(), plan, query.encoder());
  }

  private LogicalPlan filtered(LogicalPlan node, Expression condition) {
    return node.mapChildren(
        child ->
            node.equals(aggregation) ? new Filter(condition, child) : filtered(child, condition));
  }

  private static Literal literal(Instant time) {
    return new Literal(DateTimeUtils.instantToMicros(time), DataTypes.TimestampType);
  }
}
