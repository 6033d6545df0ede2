package dev.penstock.controlplane.internal.jdbc.step;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Merges old routine steps further, so that a stream's history stays small: a version for each
 * minute of the last 3 hours, for each hour of the last 7 days, and for each day before that.
 */
public final class StepCompaction {
  private static final Duration MINUTES_KEPT = Duration.ofHours(3);
  private static final Duration HOURS_KEPT = Duration.ofDays(7);

  private StepCompaction() {}

  /**
   * Merges what has grown old since the asset's previous step. That is nothing unless a new hour
   * has begun, so the work does not grow with the stream's age.
   */
  public static void catchUp(StoreTx tx, String asset, Instant previous, Instant now) {
    merge(tx, asset, previous.minus(MINUTES_KEPT), now.minus(MINUTES_KEPT), ChronoUnit.HOURS);
    merge(tx, asset, previous.minus(HOURS_KEPT), now.minus(HOURS_KEPT), ChronoUnit.DAYS);
  }

  private static void merge(
      StoreTx tx, String asset, Instant from, Instant until, ChronoUnit unit) {
    if (!from.truncatedTo(unit).isBefore(until.truncatedTo(unit))) {
      return;
    }
    List<StepRow> group = new ArrayList<>();
    for (StepRow row :
        StepRepository.confirmedIn(tx, asset, from.truncatedTo(unit), until.truncatedTo(unit))) {
      if (!group.isEmpty() && !belongTogether(group.get(group.size() - 1), row, unit)) {
        collapse(tx, group);
        group.clear();
      }
      group.add(row);
    }
    collapse(tx, group);
  }

  /**
   * The second test keeps a clock that was set back from merging across a version outside the
   * period.
   */
  private static boolean belongTogether(StepRow row, StepRow next, ChronoUnit unit) {
    return row.canTakeIn(next.version().runId().orElseThrow(), next.steps())
        && next.version().supersedes().equals(Optional.of(row.version().version()))
        && row.invalidation().equals(next.invalidation())
        && row.record()
            .endedAt()
            .truncatedTo(unit)
            .equals(next.record().endedAt().truncatedTo(unit));
  }

  /** The last row stays, since a pin or a later version may name it. */
  private static void collapse(StoreTx tx, List<StepRow> group) {
    if (group.size() > 1) {
      StepRecord merged =
          group.stream().map(StepRow::record).reduce(StepRecord::through).orElseThrow();
      List<Long> ids = group.stream().map(StepRow::id).toList();
      StepRepository.delete(tx, ids.subList(0, ids.size() - 1));
      tx.inBatch(writes -> StepRepository.rewrite(writes, ids.get(ids.size() - 1), merged));
    }
  }
}
