package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.spi.quality.DataLocation;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * An in-place sink that keeps the whole table as each publication left it, so that a run can pin
 * its input. {@link #apply} makes the snapshot in the same transaction as the change, under the
 * name {@link Destination#snapshot}. It must last until {@link #releaseSnapshots}.
 */
public interface SnapshotSink extends InPlaceSink {
  /**
   * Tells the gate where to read an input that a rule compares an output with.
   *
   * @param pins slots of one snapshot, whose name is their storageRef
   */
  DataLocation locatePinned(Destination destination, List<InputAsset> pins);

  /**
   * Keeps the table as it is now, as if this version had just been published. Adoption calls it.
   */
  void keepSnapshot(Destination destination, String version) throws IOException;

  /**
   * Stops keeping the snapshots of versions that neither retention nor any run needs.
   *
   * @return whether any of them was still kept
   */
  boolean releaseSnapshots(Destination destination, Set<String> versions) throws IOException;

  /**
   * The slots whose latest rows the table has lost because someone rolled it back to an earlier
   * snapshot. Their markers stay, and each is listed until it is published again.
   */
  Set<AssetSlot> rolledBackSlots(Destination destination) throws IOException;
}
