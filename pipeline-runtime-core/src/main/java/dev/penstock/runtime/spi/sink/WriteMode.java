package dev.penstock.runtime.spi.sink;

/** What a publication does to the rows that a table already has. */
public enum WriteMode {
  /** Replaces them all or, with a partition key, those of the run's partitions. */
  REPLACE,
  APPEND,
  /** Replaces those with the same keys, and adds the rest. */
  MERGE
}
