package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.internal.model.quality.StoredCheckResult;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.MarkerTakeover;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A sink that changes what readers have. Its markers are the truth, and the store follows. */
public interface InPlaceSink extends Sink {
  /**
   * In one transaction: unless the markers have reached the publication's generations, writes its
   * data, sets them, and keeps its checkpoint.
   */
  Outcome apply(UnappliedPublication publication) throws IOException;

  /** As {@link #apply}, but writes no data, and so makes sure that nobody ever will. */
  Outcome abandon(UnappliedPublication publication) throws IOException;

  /**
   * The {@link UnappliedPublication.AssetChange#checkpoint} that was committed with the rows that the table has. It
   * is empty text if the table is known to hold no increment, and absent if that cannot be told.
   */
  Optional<String> checkpoint(AssetLayout layout) throws IOException;

  /**
   * Compares a sealed increment with the rows that the table has now, and changes nothing.
   *
   * @param keys what must still be unique once the increment is applied
   * @param outOfOrder whether the table has taken in newer data than the increment's
   * @return a failed check for each kind of harm that applying it would do
   */
  List<StoredCheckResult> conflicts(AssetLayout layout, Sealed sealed, List<UniqueKey> keys, boolean outOfOrder)
      throws IOException;

  /** Those of the slots whose marker names a publication that was given up. */
  Set<AssetSlot> voided(AssetLayout layout, List<AssetSlot> slots) throws IOException;

  /** In one transaction: replaces each marker that is still the one that was found, and no data. */
  void stamp(AssetLayout layout, List<MarkerTakeover.MarkerUpdate> stamps) throws IOException;

  /** What the markers say of a publication afterwards. */
  enum Outcome {
    APPLIED,
    VOID,
    /** They name a later decision, or another store's. */
    PASSED_BY
  }
}
