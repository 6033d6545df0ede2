package dev.penstock.runtime;

import java.util.Optional;

/** One partition of an output. */
public interface OutputAsset {
  String asset();

  /** Empty for an unpartitioned asset. */
  Optional<Partition> partition();
}
