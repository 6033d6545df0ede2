package dev.penstock.spark.internal.stream.source;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.jspecify.annotations.Nullable;

/**
 * One way by which an input's records pass through a query, up to some node of its plan.
 *
 * @param columns those of the node's columns that follow from the record alone, each as an
 *     expression over the record's row
 * @param filters what a record must meet to get this far
 * @param clock the time that the way's {@code withWatermark} takes from a record; null before it
 */
record RecordPath(
    TimeLimits input,
    Map<ExprId, Expression> columns,
    List<Expression> filters,
    TimeLimits.@Nullable WatermarkClock clock) {

  /** The way from the node that decodes an input. */
  static RecordPath from(TimeLimits input, List<Attribute> output) {
    Map<ExprId, Expression> columns = new HashMap<>();
    for (int i = 0; i < output.size(); i++) {
      columns.put(output.get(i).exprId(), new BoundReference(i, output.get(i).dataType(), true));
    }
    return new RecordPath(input, columns, List.of(), null);
  }

  /** Goes on through a node that computes each of its output columns from a value. */
  RecordPath through(List<Attribute> output, List<? extends Expression> values) {
    Map<ExprId, Expression> next = new HashMap<>();
    for (int i = 0; i < output.size(); i++) {
      ExprId id = output.get(i).exprId();
      overRecord(values.get(i)).ifPresent(value -> next.put(id, value));
    }
    return new RecordPath(input, next, filters, clock);
  }

  RecordPath where(Expression condition) {
    return new RecordPath(
        input,
        columns,
        Stream.concat(filters.stream(), overRecord(condition).stream()).toList(),
        clock);
  }

  RecordPath timedBy(Expression time) {
    return new RecordPath(input, columns, filters, input.addClock(time, filters));
  }

  /** Goes on through an aggregation, whose rows are no longer records. */
  RecordPath ended() {
    return new RecordPath(input, Map.of(), filters, null);
  }

  /** Empty if the value depends on more than the record. */
  Optional<Expression> overRecord(Expression value) {
    return isKnown(value) ? Optional.of(bind(value)) : Optional.empty();
  }

  private boolean isKnown(Expression value) {
    if (value instanceof Attribute column) {
      return columns.containsKey(column.exprId());
    }
    if (value instanceof RuntimeReplaceable standIn) {
      return isKnown(standIn.replacement());
    }
    return value.deterministic()
        && !(value instanceof Unevaluable)
        && !value.containsPattern(TreePattern.CURRENT_LIKE())
        && QueryPlanTrace.<Expression>list(value, "children").stream().allMatch(this::isKnown);
  }

  private Expression bind(Expression value) {
    if (value instanceof Attribute column) {
      return Objects.requireNonNull(columns.get(column.exprId()));
    }
    if (value instanceof RuntimeReplaceable standIn) {
      return bind(standIn.replacement());
    }
    return value instanceof Alias alias ? bind(alias.child()) : value.mapChildren(this::bind);
  }
}
