package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.step.StepLookup;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The next of a reader's intervals to start, out of a time that a stream's watermark has passed.
 * One wrong timestamp can move a watermark by centuries, so the work is bounded in three ways: it
 * is done in portions, a long stretch without rows is passed over, and an interval waits until it
 * has also ended by the clock.
 *
 * @param until where this portion ends
 * @param passedOver whether intervals without rows were left out
 */
record CompletedIntervals(List<Interval> intervals, Instant until, boolean passedOver) {
  /** The size of a portion, and how many intervals at the end of a jump start even without rows. */
  private static final int MAX = 100;

  static CompletedIntervals next(
      StoreTx tx, String asset, PartitionTimeline timeline, Interval passed) {
    Instant last =
        Collections.min(List.of(passed.end(), timeline.floor(EpochMicros.toInstant(tx.now()))));
    Instant tail = last;
    for (int count = 0; count < MAX && tail.isAfter(passed.start()); count++) {
      tail = timeline.floor(tail.minusNanos(1));
    }
    Deque<Interval> rows = new ArrayDeque<>();
    if (tail.isAfter(passed.start())) {
      StepLookup.holding(tx, asset, Optional.of(new Interval(passed.start(), tail))).stream()
          // The times of a reset are only a guess, and may span decades.
          .filter(record -> record.steps().kind() != StepRange.StepKind.RESET)
          .flatMap(record -> record.steps().times().spans().stream())
          .map(EventSpans.MinuteSpan::toInterval)
          .sorted(Comparator.comparing(Interval::start))
          .forEach(rows::add);
    }
    List<Interval> intervals = new ArrayList<>();
    boolean passedOver = false;
    Instant at = timeline.floor(passed.start());
    while (at.isBefore(last) && intervals.size() < MAX) {
      while (!rows.isEmpty() && !rows.getFirst().end().isAfter(at)) {
        rows.removeFirst();
      }
      Instant wanted =
          rows.isEmpty()
              ? tail
              : Collections.min(List.of(tail, timeline.floor(rows.getFirst().start())));
      if (wanted.isAfter(at)) {
        passedOver = true;
        at = wanted;
      }
      intervals.add(new Interval(at, timeline.next(at)));
      at = timeline.next(at);
    }
    return new CompletedIntervals(intervals, at, passedOver);
  }
}
