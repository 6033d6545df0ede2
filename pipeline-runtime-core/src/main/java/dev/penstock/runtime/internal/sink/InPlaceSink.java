package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.internal.protocol.Pending;
import java.io.IOException;

/** A sink that changes what readers have. Its markers are the truth, and the store follows. */
public interface InPlaceSink extends Sink {
  /**
   * In one transaction: unless the markers have reached the publication's generations, writes its
   * data and sets them.
   */
  Outcome apply(Pending publication) throws IOException;

  /** As {@link #apply}, but writes no data, and so makes sure that nobody ever will. */
  Outcome abandon(Pending publication) throws IOException;

  /** What the markers say of a publication afterwards. */
  enum Outcome {
    APPLIED,
    VOID,
    /** They name a later decision, or another store's. */
    PASSED_BY
  }
}
