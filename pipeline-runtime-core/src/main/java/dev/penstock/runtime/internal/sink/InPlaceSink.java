package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Pending;
import dev.penstock.runtime.internal.protocol.Takeover;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** A sink that changes what readers have. Its markers are the truth, and the store follows. */
public interface InPlaceSink extends Sink {
  /**
   * In one transaction: unless the markers have reached the publication's generations, writes its
   * data and sets them.
   */
  Outcome apply(Pending publication) throws IOException;

  /** As {@link #apply}, but writes no data, and so makes sure that nobody ever will. */
  Outcome abandon(Pending publication) throws IOException;

  /** Those of the slots whose marker names a publication that was given up. */
  Set<Slot> voided(Layout layout, List<Slot> slots) throws IOException;

  /** In one transaction: replaces each marker that is still the one that was found, and no data. */
  void stamp(Layout layout, List<Takeover.Stamp> stamps) throws IOException;

  /** What the markers say of a publication afterwards. */
  enum Outcome {
    APPLIED,
    VOID,
    /** They name a later decision, or another store's. */
    PASSED_BY
  }
}
