package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Grain;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * Where one asset is published, and how it is partitioned. The store keeps it, so any process can
 * finish or clean up what another began. Immutable.
 */
public interface Destination {
  String asset();

  /**
   * For a {@link VersionedSink}, the output's {@code location} as an absolute path or a URI with no
   * slash at its end. For an {@link InPlaceSink}, its {@code table}. No two assets share one.
   */
  String location();

  /** The name of the database; present only where staging is {@link StagingKind#SQL_TABLE}. */
  Optional<String> connection();

  /** The location and any connection, for a message. */
  String place();

  /** Empty if each run publishes the asset whole. */
  Optional<String> partitionKey();

  /** How much time a partition covers. */
  Grain grain();

  /** The zone in which days begin. */
  ZoneId zone();

  /** The time that a partition covers; empty if the asset can have no such partition. */
  Optional<Interval> interval(Partition partition);

  /** The slot with this {@link AssetSlot#partitionName}; empty if the asset can have none such. */
  Optional<AssetSlot> slot(String partitionName);

  WriteMode mode();

  /** Whether the mode is an append or a merge. Such an asset has no partitions. */
  default boolean isIncremental() {
    return mode() != WriteMode.REPLACE;
  }

  /** The columns that identify a row in a merge; empty in any other mode. */
  List<String> keys();

  /** The only columns that a merge may change in an existing row, if the definition lists them. */
  Optional<List<String>> columns();

  /** In a merge, of two rows with one key, the row that is higher in this column stays. */
  Optional<String> versionColumn();

  /** The name that readers are given for the snapshot that a {@link SnapshotSink} keeps. */
  String snapshot(String version);
}
