package dev.penstock.runtime.store;

import dev.penstock.runtime.definition.Grain;
import java.time.ZoneId;
import java.util.Optional;

/** A named data set. */
public interface Asset {
  String name();

  /** The one pipeline that may write it; empty for data recorded from outside. */
  Optional<String> producer();

  /**
   * The folder that holds its versions and its {@code current} link, once one was published; empty
   * for a table.
   */
  Optional<String> location();

  /** Empty for an unpartitioned asset. */
  Optional<String> partitionKey();

  Grain grain();

  /** Where the days of its partitions begin. */
  ZoneId timezone();

  /** What readers get for its latest partition. */
  Optional<Materialization> latest();

  /**
   * The status of its latest partition, which is also MATERIALIZING while a run writes a later one.
   */
  AssetStatus status();

  /** The state in {@link #status()}. */
  default AssetState state() {
    return status().state();
  }

  /** Empty unless it is deprecated now. */
  Optional<Notice> deprecation();
}
