package dev.penstock.spark.internal.stream.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SessionWindow;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Deduplicate;
import org.apache.spark.sql.catalyst.plans.logical.Distinct;
import org.apache.spark.sql.catalyst.plans.logical.EventTimeWatermark;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MapPartitions;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SerializeFromObject;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.streaming.OutputMode;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;

/**
 * Follows each input's records through a query's analyzed plan, to learn whether the query keeps
 * state, and to tell the inputs' {@link TimeLimits} where Spark's watermark applies to them.
 */
public final class QueryPlanTrace {
  private final Map<Object, TimeLimits> inputs;
  private final boolean dropsLate;
  private boolean stateful;
  private boolean hasOlderState;
  private @Nullable QueryWindows windows;
  private @Nullable String untraced;

  /** The inputs are given by the function of the node that decodes each. */
  QueryPlanTrace(Map<Object, TimeLimits> inputs, LogicalPlan plan, OutputMode mode) {
    this.inputs = inputs;
    // In complete mode no window ever closes.
    dropsLate = !mode.equals(OutputMode.Complete());
    List<RecordPath> unused = paths(plan);
  }

  /** Whether the query may hold rows back from one batch to a later one. */
  public boolean isStateful() {
    return stateful;
  }

  /**
   * Its windows, if each of its results follows from the records in one window's span of time.
   * Other state, such as a total or a session, may depend on records of any age.
   */
  public Optional<QueryWindows> windows() {
    return hasOlderState ? Optional.empty() : Optional.ofNullable(windows);
  }

  /** A column of {@code withWatermark} whose value cannot be told from a record alone. */
  public Optional<String> untracedWatermark() {
    return Optional.ofNullable(untraced);
  }

  /** A method that gives a sequence has another type in Scala 2.13, so it is called by name. */
  @SuppressWarnings({"unchecked", "deprecation"})
  static <T> List<T> list(Object node, String method) {
    try {
      return JavaConverters.seqAsJavaList(
          (scala.collection.Seq<T>) node.getClass().getMethod(method).invoke(node));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private List<RecordPath> paths(LogicalPlan node) {
    if (!node.isStreaming()) {
      return List.of();
    }
    List<LogicalPlan> children = list(node, "children");
    List<Attribute> output = list(node, "output");
    if (node instanceof SerializeFromObject rows
        && rows.child() instanceof MapPartitions decode
        && inputs.containsKey(decode.func())) {
      return List.of(RecordPath.from(inputs.get(decode.func()), output));
    }
    List<RecordPath> paths = new ArrayList<>();
    for (LogicalPlan child : children) {
      List<Attribute> columns = list(child, "output");
      for (RecordPath path : paths(child)) {
        if (keepsState(node, children)) {
          stateful = true;
          List<Expression> times = noteDrops(node, columns, path);
          hasOlderState |=
              !(node instanceof Aggregate aggregation
                  ? noteWindows(aggregation, times, path)
                  : dropsDuplicatesByTime(node));
        }
        if (node instanceof Union) {
          paths.add(path.through(output, columns));
        } else if (node instanceof Expand) {
          for (Object projection : list(node, "projections")) {
            paths.add(path.through(output, list(projection, "toSeq")));
          }
        } else {
          paths.add(next(node, output, path));
        }
      }
    }
    return paths;
  }

  private RecordPath next(LogicalPlan node, List<Attribute> output, RecordPath path) {
    if (node instanceof Project) {
      return path.through(output, list(node, "projectList"));
    }
    if (node instanceof Filter filter) {
      return path.where(filter.condition());
    }
    if (node instanceof EventTimeWatermark watermark) {
      Optional<Expression> time = path.overRecord(watermark.eventTime());
      if (time.isEmpty()) {
        untraced = watermark.eventTime().name();
      }
      return time.map(path::timedBy).orElse(path);
    }
    return node instanceof Aggregate ? path.ended() : path;
  }

  /** Some of these nodes are only in Spark 4, so they are known by name. */
  private static boolean keepsState(LogicalPlan node, List<LogicalPlan> children) {
    return node instanceof Aggregate
        || (node instanceof Join && children.stream().allMatch(LogicalPlan::isStreaming))
        || node instanceof Distinct
        || node.nodeName().startsWith("Deduplicate")
        || node.nodeName().contains("WithState");
  }

  /** Rows that are the same for such a node have the same time, and so the same windows. */
  private static boolean dropsDuplicatesByTime(LogicalPlan node) {
    return node instanceof Distinct
        || (node instanceof Deduplicate && !eventTimes(list(node, "keys")).isEmpty());
  }

  /** Returns the event times by which a node drops rows. */
  private List<Expression> noteDrops(LogicalPlan node, List<Attribute> columns, RecordPath path) {
    TimeLimits.WatermarkClock clock = path.clock();
    if (clock == null
        || (node instanceof Aggregate && !dropsLate)
        || (node.nodeName().contains("WithState") && !goesByEventTime(node))) {
      return List.of();
    }
    List<Expression> times =
        eventTimes(node instanceof Aggregate ? list(node, "groupingExpressions") : columns);
    times.forEach(
        time -> clock.addDrop(path.overRecord(time).orElse(clock.time()), path.filters()));
    return times;
  }

  /** Returns whether the node is the query's one aggregation, by windows of a fixed length. */
  private boolean noteWindows(Aggregate node, List<Expression> times, RecordPath path) {
    if (times.size() != 1 || isMarked(times.get(0), SessionWindow.marker())) {
      return false;
    }
    Optional<Expression> window = path.overRecord(times.get(0));
    if (window.isEmpty() || (windows != null && !windows.areOf(node))) {
      return false;
    }
    if (windows == null) {
      windows = new QueryWindows(node, times.get(0));
    }
    windows.add(window.get(), Objects.requireNonNull(path.clock()).time());
    return true;
  }

  /** The columns that Spark has marked as event times, such as a window. */
  private static List<Expression> eventTimes(List<? extends Expression> columns) {
    return columns.stream()
        .filter(it -> isMarked(it, EventTimeWatermark.delayKey()))
        .map(Expression.class::cast)
        .toList();
  }

  private static boolean isMarked(Expression column, String mark) {
    return column instanceof NamedExpression named && named.metadata().contains(mark);
  }

  private static boolean goesByEventTime(LogicalPlan node) {
    return IntStream.range(0, node.productArity())
        .mapToObj(node::productElement)
        .anyMatch(
            part ->
                part instanceof scala.Product mode
                    && Set.of("EventTimeTimeout", "EventTime").contains(mode.productPrefix()));
  }
}
