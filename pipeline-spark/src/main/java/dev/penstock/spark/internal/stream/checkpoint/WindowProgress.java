package dev.penstock.spark.internal.stream.checkpoint;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far a query's windows have got. The store keeps it, so that the open windows can be computed
 * again when the checkpoint is lost.
 *
 * @param closed the windows that end at or before it are finished
 * @param leadMillis the most by which a record's time in the query was after its Kafka timestamp
 * @param cut what the reset that began the checkpoint keeps the query from publishing
 */
public record WindowProgress(Optional<Instant> closed, long leadMillis, Optional<CutWindows> cut) {
  public static final WindowProgress NONE =
      new WindowProgress(Optional.empty(), 0, Optional.empty());

  /**
   * Windows that had closed before a reset, and of which the query reads only a part again.
   *
   * @param endBy the end of the last of them
   * @param read how far the inputs had been read. A later record for one of them is late
   */
  public record CutWindows(Instant endBy, StreamPosition read) {}

  /** Goes on with a batch that has closed windows by this watermark. */
  public WindowProgress after(Optional<Instant> watermark, long batchLeadMillis) {
    return new WindowProgress(
        Stream.concat(closed.stream(), watermark.stream()).max(Comparator.naturalOrder()),
        Math.max(leadMillis, batchLeadMillis),
        cut);
  }
}
