package dev.penstock.runtime.internal.model.stream;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a stream's job has reported of the ends of its inputs. Kafka counts lag in offsets, so lag
 * in time is taken from when an offset that is still unread was first seen.
 *
 * @param ends the last stable offsets, at which open transactions begin
 * @param unread earlier ends that the stream has yet to reach, oldest first
 * @param movedAt when a step last changed the position
 */
public record LagHistory(
    StreamPosition ends,
    Optional<Instant> reportedAt,
    List<SeenEnd> unread,
    Optional<Instant> movedAt) {
  public static final LagHistory NONE =
      new LagHistory(StreamPosition.NONE, Optional.empty(), List.of(), Optional.empty());

  /**
   * Lag is unknown after this long with no report. A job may need a while to start, or to reach its
   * brokers.
   */
  public static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

  private static final int MAX_UNREAD = 32;

  /** The {@link StreamPosition#total} of the ends at some time. */
  public record SeenEnd(long total, Instant at) {}

  /** Takes in a report of the ends. */
  public LagHistory reported(StreamPosition newEnds, StreamPosition position, Instant now) {
    long total = newEnds.total();
    List<SeenEnd> seen = new ArrayList<>(unread);
    // The total falls when an input is removed or made anew.
    seen.removeIf(earlier -> earlier.total() > total);
    if (seen.isEmpty() || seen.get(seen.size() - 1).total() < total) {
      seen.add(new SeenEnd(total, now));
    }
    if (seen.size() > MAX_UNREAD) {
      seen.remove(mostCrowded(seen));
    }
    return new LagHistory(newEnds, Optional.of(now), seen, movedAt).without(position);
  }

  /** Takes in a step that has changed the position. */
  public LagHistory moved(StreamPosition position, Instant now) {
    return new LagHistory(ends, reportedAt, unread, Optional.of(now)).without(position);
  }

  /** How long the oldest unread record has waited, at least. */
  public Duration age(Instant now) {
    return unread.isEmpty() || now.isBefore(unread.get(0).at())
        ? Duration.ZERO
        : Duration.between(unread.get(0).at(), now);
  }

  private LagHistory without(StreamPosition position) {
    long reached = ends.total() - position.distanceTo(ends);
    return new LagHistory(
        ends, reportedAt, unread.stream().filter(seen -> seen.total() > reached).toList(), movedAt);
  }

  /** The inner entry whose neighbours are closest in time, so that dropping it loses the least. */
  private static int mostCrowded(List<SeenEnd> seen) {
    return IntStream.range(1, seen.size() - 1)
        .boxed()
        .min(
            Comparator.comparing(i -> Duration.between(seen.get(i - 1).at(), seen.get(i + 1).at())))
        .orElseThrow();
  }
}
