package dev.penstock.runtime;

import java.util.Optional;

/** One partition of an asset, or the whole of an asset that has none. */
public interface AssetPartition {
  String asset();

  /** Empty for an unpartitioned asset. */
  Optional<Partition> partition();
}
