package dev.penstock.runtime;

import java.nio.file.Path;
import java.util.Optional;

/** One partition of an input, as a run pinned it. */
public interface InputAsset {
  String asset();

  /** Empty for an unpartitioned or external input. */
  Optional<Partition> partition();

  /** Empty for an external input, which cannot be pinned. */
  Optional<String> version();

  /** Where the data is: a folder, a URI or a table name. */
  String storageRef();

  /** {@link #storageRef()} as a local path. */
  default Path path() {
    return Path.of(storageRef());
  }
}
