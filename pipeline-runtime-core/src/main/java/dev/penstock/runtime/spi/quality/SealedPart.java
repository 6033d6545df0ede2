package dev.penstock.runtime.spi.quality;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import java.util.Optional;

/** The data of one partition of a {@link SealedOutput}, or of a whole asset that has none. */
public interface SealedPart {
  /** Empty if the asset has no partitions. */
  Optional<Partition> partition();

  /** The time that the partition covers, or else the run; empty if the run covers none. */
  Optional<Interval> interval();

  /** Where the data lies. For an append or a merge, that is just the rows which this run staged. */
  DataLocation location();
}
