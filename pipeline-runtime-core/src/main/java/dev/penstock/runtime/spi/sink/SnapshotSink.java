package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.spi.quality.DataLocation;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * An in-place sink that keeps the whole table as each publication left it, under {@link
 * AssetLayout#snapshot}, until it is told to let go.
 */
public interface SnapshotSink extends InPlaceSink {
  /** Whether this worker is set up for the table's catalog. */
  boolean reaches(AssetLayout layout);

  /**
   * Confirms that the table can be published to, and returns what OpenLineage calls it.
   *
   * @throws SinkException if it is missing, or cannot serve the layout
   */
  DatasetName inspect(AssetLayout layout) throws IOException;

  /** Where an engine finds the rows that a run has pinned. */
  DataLocation pinned(List<PinnedInput> pins, AssetLayout layout);

  /**
   * The slots whose latest rows the table has lost by being rolled back. Their markers stay, and
   * each is undone until it is published again.
   */
  Set<AssetSlot> undone(AssetLayout layout) throws IOException;

  /** Stops keeping the snapshots of these versions, and says whether any was still kept. */
  boolean release(AssetLayout layout, Set<String> versions) throws IOException;

  /** Keeps the table as it is now, as if this version had just been published. */
  void keep(AssetLayout layout, String version) throws IOException;
}
