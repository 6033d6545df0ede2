package dev.penstock.quality.internal.model;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/** Something that an engine measures. Rules that need the same thing share one measurement. */
public sealed interface DataMetric {
  /** The columns that the metric reads. */
  List<DataColumn> columns();

  sealed interface OfColumn extends DataMetric {
    DataColumn column();

    @Override
    default List<DataColumn> columns() {
      return List.of(column());
    }
  }

  /** Whether the data has the column. */
  record ColumnPresence(DataColumn column) implements OfColumn {}

  /** The rows in which a value breaks any of the demands. */
  record BadValues(DataColumn column, List<ValueRule> demands) implements OfColumn {
    /** Completes "The column c ...". A value of the wrong type also breaks every bound. */
    public String describe(boolean mistyped) {
      String text = demands.stream().map(rule -> rule.breach(column)).collect(joining(" or "));
      boolean bounded = demands.get(0) instanceof ValueRule.ValueBound;
      return mistyped && bounded ? text + " or " + new ValueRule.OfType().breach(column) : text;
    }

    /** Whether files may lack the column, as they do a partition's column that is in their path. */
    public boolean isOptional() {
      return demands.get(0) instanceof ValueRule.InPartition;
    }
  }

  /**
   * The smallest and largest value, and their sum if that is asked for.
   *
   * @param ceiling values above it are only counted; a metric with one is not summed
   */
  record MinMaxSum(DataColumn column, boolean summed, Optional<ValueRule.ValueBound> ceiling)
      implements OfColumn {
    public MinMaxSum(DataColumn column, boolean summed) {
      this(column, summed, Optional.empty());
    }
  }

  /**
   * The rows that repeat an earlier row's key. A key that is wholly null is passed over. With a
   * null anywhere in a {@code primary} key, the row is counted apart.
   */
  record RepeatedKeys(List<DataColumn> columns, boolean primary) implements DataMetric {}

  /**
   * The rows whose key has no null and is not among the target's.
   *
   * @param targetNames what the target's data may be called, the contract's own name first
   * @param own whether the target is the object itself, and not another of the same name
   */
  record OrphanKeys(
      List<DataColumn> columns,
      List<String> targetNames,
      List<DataColumn> targetColumns,
      boolean own)
      implements DataMetric {}

  /** The one figure that a query gives. */
  record SqlQuery(String sql, Optional<String> property) implements DataMetric {
    @Override
    public List<DataColumn> columns() {
      return List.of();
    }
  }
}
