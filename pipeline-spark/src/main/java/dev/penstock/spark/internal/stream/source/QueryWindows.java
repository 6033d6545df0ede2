package dev.penstock.spark.internal.stream.source;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** The windows that a query's watermark closes. */
public final class QueryWindows {
  private final Map<LogicalPlan, Expression> keys;
  private final List<WindowOfTime> fixed;

  /**
   * Takes what a trace has found.
   *
   * @param keys the window of each aggregation that has one
   * @param fixed the windows of the one aggregation, if each result follows from the records in its
   *     window's span of time. It is empty if any state may depend on older records
   */
  QueryWindows(Map<LogicalPlan, Expression> keys, List<WindowOfTime> fixed) {
    this.keys = keys;
    this.fixed = fixed;
  }

  public boolean exist() {
    return !keys.isEmpty();
  }

  /** When the oldest window begins that a watermark has not closed; empty if state may be older. */
  public Optional<Instant> oldestOpen(Instant watermark) {
    return fixed.stream()
        .map(window -> window.at(watermark))
        .map(span -> span.end().isAfter(watermark) ? span.start() : watermark.plusMillis(1))
        .min(Comparator.naturalOrder());
  }

  /** The latest end of a window that lacks the records before a time; empty if any window may. */
  public Optional<Instant> lastEndLacking(Instant time) {
    return fixed.stream()
        .findFirst()
        .map(window -> window.at(time))
        .map(
            span ->
                time.plus(Duration.between(span.start(), span.end())).minus(1, ChronoUnit.MICROS));
  }

  /** The query without the windows that end at or before a time. */
  @SuppressWarnings("unchecked")
  public Dataset<Row> endingAfter(Instant time, Dataset<Row> query)
      throws ReflectiveOperationException {
    // The classes of a frame and a session are in another package in Spark 4.
    return query
        .getClass()
        .getConstructor(query.sparkSession().getClass(), LogicalPlan.class, Encoder.class)
        .newInstance(
            query.sparkSession(),
            filtered(query.queryExecution().analyzed(), time),
            query.encoder());
  }

  /** An aggregation that feeds another keeps its windows, since the other's open ones need them. */
  private LogicalPlan filtered(LogicalPlan node, Instant time) {
    Expression key = keys.get(node);
    if (key == null) {
      return node.mapChildren(child -> filtered(child, time));
    }
    Expression end =
        key.dataType() instanceof StructType ? new GetStructField(key, 1, Option.empty()) : key;
    return node.mapChildren(
        child -> new Filter(new GreaterThan(end, WindowOfTime.literal(time)), child));
  }
}
