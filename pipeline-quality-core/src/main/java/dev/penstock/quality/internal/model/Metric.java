package dev.penstock.quality.internal.model;

import java.util.List;
import java.util.Optional;

/** Something that an engine measures. Rules that need the same thing share one measurement. */
public sealed interface Metric {
  /** The columns without which it cannot be measured. */
  List<Column> columns();

  /** A metric of one column. */
  sealed interface OfColumn extends Metric {
    Column column();

    @Override
    default List<Column> columns() {
      return List.of(column());
    }
  }

  /** Only whether the data has the column. */
  record Presence(Column column) implements OfColumn {}

  /** The rows in which a value breaks any of the demands. */
  record Violations(Column column, List<Demand> demands) implements OfColumn {
    /** Writers often leave the partition's column to the path, so files may lack it. */
    public boolean isOptional() {
      return demands.get(0) instanceof Demand.InPartition;
    }
  }

  /**
   * The smallest and largest value, and their sum if that is asked for.
   *
   * @param ceiling values above it are only counted; a metric with one is not summed
   */
  record Aggregate(Column column, boolean summed, Optional<Demand.Within> ceiling)
      implements OfColumn {
    public Aggregate(Column column, boolean summed) {
      this(column, summed, Optional.empty());
    }
  }

  /**
   * The rows that repeat an earlier row's key. A key that is wholly null is passed over. With a
   * null anywhere in a {@code primary} key, the row is counted apart.
   */
  record Repeats(List<Column> columns, boolean primary) implements Metric {}

  /**
   * The rows whose key has no null and is not among the target's.
   *
   * @param targetNames what the target's data may be called, the contract's own name first
   * @param own whether the target is the object itself, and not another of the same name
   */
  record Orphans(
      List<Column> columns, List<String> targetNames, List<Column> targetColumns, boolean own)
      implements Metric {}

  /** The one figure that a query gives. */
  record Query(String sql, Optional<String> property) implements Metric {
    @Override
    public List<Column> columns() {
      return List.of();
    }
  }
}
