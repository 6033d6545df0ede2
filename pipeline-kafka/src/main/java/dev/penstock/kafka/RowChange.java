package dev.penstock.kafka;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What has happened to one row of a table whose changes a stream reads. */
public interface RowChange<T> {
  Operation operation();

  /** The row as it is after the change; empty for a deletion. */
  Optional<T> row();

  /** The values of the primary key, by column, as a {@code Map} row would have them. */
  Map<String, Object> key();

  /**
   * A number that is higher for each later change, also within a transaction and after a reset. The
   * rows of a snapshot share one, which is lower than that of any change that follows. It suits a
   * {@code version_column}.
   */
  long version();

  /** When the change's transaction committed, or for a snapshot, when the row was read. */
  Instant committedAt();

  /** An update of the primary key arrives as a deletion and an insertion. */
  enum Operation {
    /** The row was in the table when the stream started, or was reset. */
    SNAPSHOT,
    INSERT,
    UPDATE,
    DELETE
  }
}
