package dev.penstock.runtime.spi.sink;

/** What a publication does to the rows that a table already has. */
public enum WriteMode {
  /** Replaces all rows or, with a partition key, the rows of the run's partitions. */
  REPLACE,
  APPEND,
  /** Replaces the rows that have the staged keys, and adds the other staged rows. */
  MERGE
}
