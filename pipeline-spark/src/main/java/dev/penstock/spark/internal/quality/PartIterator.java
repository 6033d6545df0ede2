package dev.penstock.spark.internal.quality;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Iterates over one task's rows, and says where one part ends, since Spark may mix several. */
final class PartIterator {
  private final Iterator<Row> rows;
  private @Nullable Row next;

  PartIterator(Iterator<Row> rows) {
    this.rows = rows;
    next = rows.hasNext() ? rows.next() : null;
  }

  boolean hasNext() {
    return next != null;
  }

  /** The part that the next row belongs to. */
  int part() {
    return RowFeed.part(requireNonNull(next));
  }

  boolean continues(int part) {
    return next != null && RowFeed.part(next) == part;
  }

  Row next() {
    Row row = requireNonNull(next);
    next = rows.hasNext() ? rows.next() : null;
    return row;
  }
}
