package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.internal.protocol.AssetLayout;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;

/** A sink that keeps versions side by side. The store's pointer is the truth, and it follows. */
public interface VersionedSink extends Sink {
  /** Whether this machine can read a version of a slot. */
  boolean has(AssetLayout layout, AssetSlot slot, String version) throws IOException;

  /** The files of a version that was sealed before, perhaps for another store. */
  Sealed describe(AssetLayout layout, AssetSlot slot, String version) throws IOException;

  /** The folder of one version of a slot. */
  String folder(AssetLayout layout, AssetSlot slot, String version);

  /**
   * Excludes every other caller, in any process, for this location; waits a bounded time. A sink in
   * which an older {@link #show} cannot undo a newer one need exclude nobody.
   */
  Closeable lock(AssetLayout layout) throws IOException;

  /** Atomically shows a version to readers, and sets the marker. The caller holds the lock. */
  void show(AssetLayout layout, AssetSlot slot, Marker marker) throws IOException;

  /**
   * Compares the links that readers follow with what they should lead to. A sink whose readers go
   * by its markers has no links.
   *
   * @param versions the current version of every slot that has one
   * @return a clause for each link that is wrong, missing or of no such slot, by partition name
   */
  default Map<String, String> linkFaults(AssetLayout layout, Map<AssetSlot, String> versions)
      throws IOException {
    return Map.of();
  }

  /** Deletes one version of a slot, and says so, unless readers are being shown it. */
  boolean delete(AssetLayout layout, AssetSlot slot, String version) throws IOException;
}
