package dev.penstock.spark.internal.stream.checkpoint;

import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How far a query's state has got. The store keeps this, so that it outlasts the checkpoint.
 *
 * @param closed the windows that end at or before it have been published. It never goes back
 * @param openFrom the state depends on no record with an earlier time; empty if it may depend on
 *     any
 * @param leadMillis the most by which a record's time in the query was after its Kafka timestamp
 * @param spread how far the Kafka timestamps have been out of order
 * @param restart what the reset that began the checkpoint has laid down
 */
public record StateProgress(
    Optional<Instant> closed,
    Optional<Instant> openFrom,
    long leadMillis,
    TimestampSpread spread,
    QueryRestart restart) {
  public static final StateProgress NONE =
      new StateProgress(
          Optional.empty(),
          Optional.empty(),
          0,
          TimestampSpread.NONE,
          new QueryRestart(StreamPosition.NONE, Optional.empty(), Optional.empty()));

  /**
   * How a query goes on with a new checkpoint.
   *
   * @param read how far the inputs had been read before
   * @param cutUpTo the windows that end at or before it are not published again, since only a part
   *     of their records is read again
   * @param sealedUpTo the same for all later resets too, since their records were in a topic that
   *     is gone
   */
  public record QueryRestart(
      StreamPosition read, Optional<Instant> cutUpTo, Optional<Instant> sealedUpTo) {}

  /**
   * Goes on with a batch.
   *
   * @param watermark by which it has closed windows
   * @param oldestOpen gives the {@link #openFrom} of the batch's query at a watermark
   */
  public StateProgress after(
      Optional<Instant> watermark,
      long batchLeadMillis,
      Map<String, List<TimestampSpread.TimestampRun>> timestamps,
      Function<Instant, Optional<Instant>> oldestOpen) {
    return new StateProgress(
        later(closed, watermark),
        later(restart.cutUpTo(), watermark).flatMap(oldestOpen),
        Math.max(leadMillis, batchLeadMillis),
        spread.after(timestamps),
        restart);
  }

  public static Optional<Instant> later(Optional<Instant> one, Optional<Instant> other) {
    return Stream.concat(one.stream(), other.stream()).max(Comparator.naturalOrder());
  }
}
