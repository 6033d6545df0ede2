package dev.penstock.spark.internal.stream.source;

import java.util.ArrayList;
import java.util.HashMap;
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
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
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
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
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
  private final Map<Long, LogicalPlan> commonTables = new HashMap<>();
  private final Map<LogicalPlan, Expression> windowKeys = new HashMap<>();
  private final List<WindowOfTime> windows = new ArrayList<>();
  private boolean stateful;

  /** Whether any state, such as a total or a session, may depend on records of any age. */
  private boolean hasOlderState;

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

  public QueryWindows windows() {
    return new QueryWindows(
        windowKeys, hasOlderState || windowKeys.size() > 1 ? List.of() : windows);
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
    if (node instanceof WithCTE with) {
      QueryPlanTrace.<CTERelationDef>list(with, "cteDefs")
          .forEach(table -> commonTables.put(table.id(), table.child()));
      return paths(with.plan());
    }
    if (node instanceof CTERelationRef reference) {
      children = List.of(Objects.requireNonNull(commonTables.get(reference.cteId())));
    }
    List<RecordPath> paths = new ArrayList<>();
    for (LogicalPlan child : children) {
      List<Attribute> columns = list(child, "output");
      for (RecordPath path : paths(child)) {
        if (keepsState(node, children)) {
          stateful = true;
          noteDrops(node, columns, path);
          hasOlderState |=
              !(node instanceof Aggregate ? noteWindow(node, path) : dropsDuplicatesByTime(node));
        }
        if (node instanceof Union || node instanceof CTERelationRef) {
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

  /** A node drops a row by its event times. */
  private void noteDrops(LogicalPlan node, List<Attribute> columns, RecordPath path) {
    TimeLimits.WatermarkClock clock = path.clock();
    if (clock == null
        || (node instanceof Aggregate && !dropsLate)
        || (node.nodeName().contains("WithState") && !goesByEventTime(node))) {
      return;
    }
    eventTimes(node instanceof Aggregate ? list(node, "groupingExpressions") : columns)
        .forEach(time -> clock.addDrop(path.overRecord(time).orElse(clock.time()), path.filters()));
  }

  /** Returns whether an aggregation puts the records in windows of a fixed length. */
  private boolean noteWindow(LogicalPlan node, RecordPath path) {
    List<Expression> times = eventTimes(list(node, "groupingExpressions"));
    if (!dropsLate || times.isEmpty()) {
      return false;
    }
    windowKeys.put(node, times.get(0));
    Optional<Expression> window = path.overRecord(times.get(0));
    TimeLimits.WatermarkClock clock = path.clock();
    if (clock == null || window.isEmpty() || isMarked(times.get(0), SessionWindow.marker())) {
      return false;
    }
    windows.add(new WindowOfTime(window.get(), clock.time()));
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
