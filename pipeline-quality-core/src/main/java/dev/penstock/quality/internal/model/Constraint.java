package dev.penstock.quality.internal.model;

import java.util.List;

/** What a rule demands of the data. */
public sealed interface Constraint {
  /** The columns without which it cannot be evaluated. */
  List<Column> columns();

  /** A demand on a single column. */
  sealed interface OnColumn extends Constraint {
    Column column();

    @Override
    default List<Column> columns() {
      return List.of(column());
    }
  }

  /** The data has the column. */
  record Present(Column column) implements OnColumn {}

  /** Every value is null or of the column's type. */
  record Typed(Column column) implements OnColumn {}

  /** No value is null. */
  record Required(Column column) implements OnColumn {}

  /** No value other than null occurs twice. */
  record Unique(Column column) implements OnColumn {}

  /**
   * No value lies beyond a limit.
   *
   * @param limit a finite value, spelled as the column's type requires
   */
  record Bounded(Column column, Bound bound, String limit) implements OnColumn {}

  /** The number of nulls, or their percentage of all rows, meets a threshold. */
  record NullValues(Column column, Threshold threshold, boolean percent) implements OnColumn {}

  /** No part of the key is null, and no key occurs twice. */
  record PrimaryKey(List<Column> columns) implements Constraint {
    public PrimaryKey {
      columns = List.copyOf(columns);
    }
  }

  /** The number of rows meets a threshold. */
  record RowCount(Threshold threshold) implements Constraint {
    @Override
    public List<Column> columns() {
      return List.of();
    }
  }

  /**
   * Valid ODCS that the model cannot express. It is kept so that it never passes unnoticed.
   *
   * @param subject completes "cannot evaluate ..."
   */
  record Unsupported(String subject) implements Constraint {
    @Override
    public List<Column> columns() {
      return List.of();
    }
  }
}
