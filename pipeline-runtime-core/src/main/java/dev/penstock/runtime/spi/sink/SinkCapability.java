package dev.penstock.runtime.spi.sink;

/** What a sink can do. Each capability names the interface that the sink then implements. */
public enum SinkCapability {
  /**
   * It keeps versions side by side below the output's {@code location}, as a {@link VersionedSink}.
   * A sink without this is an {@link InPlaceSink}, which changes the output's {@code table}.
   */
  KEEPS_VERSIONS,
  /** It is an {@link InPlaceSink} that can replace a table's rows, or those of some partitions. */
  REPLACES,
  /** It can keep the table as each publication left it, as a {@link SnapshotSink}. */
  KEEPS_SNAPSHOTS,
  /** It takes {@code mode: append}, as an {@link IncrementalSink}. */
  APPENDS,
  /** It takes {@code mode: merge}, as an {@link IncrementalSink}. */
  MERGES,
  /**
   * It is an {@link InPlaceSink} that changes several tables in one transaction, if they have the
   * same connection and options. Outputs that keep versions can always be published together.
   */
  SEVERAL_TABLES
}
