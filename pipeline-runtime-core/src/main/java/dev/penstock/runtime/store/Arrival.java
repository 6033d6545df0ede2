package dev.penstock.runtime.store;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.model.asset.DefaultArrival;
import java.time.ZoneId;
import java.util.Optional;

/**
 * Data that was written outside any run. Immutable: each method returns a changed copy. Only
 * Penstock implements it.
 */
public interface Arrival {
  /** The whole of an asset, at a path, a URI or a table name. */
  static Arrival of(String asset, String location) {
    return new DefaultArrival(
        asset, location, Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** One partition of it. */
  Arrival partition(Partition partition);

  /**
   * What its partitions cover. The first arrival fixes this; by default, days or hours in UTC, as
   * the partition is written.
   */
  Arrival grain(Grain grain, ZoneId zone);

  /** How many records it has; by default that is not known. */
  Arrival recordCount(long recordCount);

  /** The supplier's own name for this delivery, which tells it from an earlier one in its place. */
  Arrival version(String version);
}
