package dev.penstock.runtime;

import dev.penstock.runtime.internal.text.LocationSyntax;
import java.nio.file.Path;
import java.util.Optional;

/** One partition of an input, as a run pinned it. An external input has no partition. */
public interface InputAsset extends AssetPartition {
  /** Empty for an external input, which cannot be pinned. */
  Optional<String> version();

  /** Where the data is: a folder, a URI or a table name. */
  String storageRef();

  /**
   * {@link #storageRef()} as a local path.
   *
   * @throws PipelineException if it is a URI
   */
  default Path path() {
    if (LocationSyntax.isUri(storageRef())) {
      throw PipelineException.invalid(
          "Cannot read "
              + asset()
              + " from a local path: it is at a URI. Use storageRef(), or SparkAssets.read.");
    }
    return Path.of(storageRef());
  }
}
