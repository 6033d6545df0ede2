package dev.penstock.controlplane.internal.jdbc.overdue;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.overdue.WatchRepository.WatchRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Looks at the deployed pipelines whose deadline has come, or whose assets are due for a look, and
 * at streams.
 */
public final class OverdueWatch {
  private static final Duration BETWEEN_LOOKS = Duration.ofMinutes(1);

  /** Keeps a transaction short after a long downtime. */
  private static final int MAX_AT_ONCE = 200;

  private OverdueWatch() {}

  /** Queues the alerts that are owed. Any number of processes may do so at once. */
  public static void notice(StoreDatabase database, boolean eager) {
    Optional<PipelineException> failure = Optional.empty();
    for (Predicate<StoreTx> look : database.read(tx -> looks(tx, eager))) {
      try {
        boolean more = true;
        while (more) {
          more = database.write(look::test);
        }
      } catch (StoreUnavailable e) {
        throw e;
      } catch (PipelineException e) {
        // A lasting fault of one pipeline must not hide the deadlines of those after it.
        failure = failure.or(() -> Optional.of(e));
      }
    }
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /**
   * Starts, changes or ends the watch on a pipeline that is being deployed. A first deadline counts
   * from the next firing. A later one takes over the interval that the one before had yet to judge.
   */
  public static void deployed(StoreTx tx, Optional<PipelineSpec> before, PipelineSpec spec) {
    boolean staleness = !NotifyRule.channels(spec, AlertOccasion.STALE).isEmpty();
    if (!staleness && spec.schedule().deadline().isEmpty()) {
      WatchRepository.delete(tx, spec.pipelineId());
      return;
    }
    Instant now = EpochMicros.toInstant(tx.now());
    Optional<WatchRow> old = WatchRepository.lock(tx, spec.pipelineId());
    WatchRepository.save(
        tx,
        spec,
        new WatchRow(
            spec.schedule()
                .deadline()
                .map(unused -> firstFiring(before, old.flatMap(WatchRow::firesAt), spec, now)),
            old.flatMap(WatchRow::judgedUntil),
            Optional.of(now).filter(unused -> staleness)));
    if (!staleness) {
      WatchRepository.saveEpisodes(tx, spec.pipelineId(), List.of());
    }
  }

  /**
   * An unchanged schedule keeps its pending firing. A changed one takes over the pending interval
   * only if a scheduler would, and never with a deadline that has passed already.
   */
  private static Instant firstFiring(
      Optional<PipelineSpec> before, Optional<Instant> pending, PipelineSpec spec, Instant now) {
    UnaryOperator<Instant> firings = firings(spec);
    Optional<PipelineSpec> alike =
        before.filter(
            old ->
                old.timeline().equals(spec.timeline())
                    && old.schedule().tick() == spec.schedule().tick());
    if (alike.isEmpty() || pending.isEmpty()) {
      return firings.apply(now);
    }
    if (alike.get().schedule().expression().equals(spec.schedule().expression())) {
      return pending.get();
    }
    Instant owed =
        spec.schedule().tick() ? now : covered(alike.get(), pending.get()).end().minusNanos(1);
    Instant inTime = now.minus(spec.schedule().deadline().orElseThrow());
    return firings.apply(Collections.min(List.of(now, Collections.max(List.of(owed, inTime)))));
  }

  /** Each look that is due returns whether it has more to do. */
  private static List<Predicate<StoreTx>> looks(StoreTx reading, boolean eager) {
    List<Predicate<StoreTx>> looks = new ArrayList<>();
    WatchRepository.due(reading, eager).forEach(id -> looks.add(tx -> look(tx, id, eager)));
    for (String id : WatchRepository.dueStreams(reading, eager)) {
      looks.add(
          tx -> {
            StreamHealthCheck.look(tx, id);
            return false;
          });
    }
    return looks;
  }

  /** Returns whether more deadlines have passed than it has judged. */
  private static boolean look(StoreTx tx, String pipelineId, boolean eager) {
    Optional<WatchRow> locked = WatchRepository.lock(tx, pipelineId);
    if (locked.isEmpty()) {
      return false;
    }
    PipelineSpec spec = DeploymentRepository.find(tx, pipelineId).orElseThrow().spec();
    Instant now = EpochMicros.toInstant(tx.now());
    WatchRow row = locked.get();
    if (row.staleAt().filter(time -> eager || !time.isAfter(now)).isPresent()) {
      new StaleAssetCheck(tx, spec).check();
      row = new WatchRow(row.firesAt(), row.judgedUntil(), Optional.of(now.plus(BETWEEN_LOOKS)));
    }
    UnaryOperator<Instant> firings = firings(spec);
    int judged = 0;
    for (; judged < MAX_AT_ONCE && isPast(spec, row, now); judged++) {
      Instant fired = row.firesAt().orElseThrow();
      Interval interval = covered(spec, fired);
      if (row.judgedUntil().map(interval.end()::isAfter).orElse(true)) {
        new DeadlineCheck(tx, spec, interval, fired).check();
      }
      row =
          new WatchRow(
              Optional.of(firings.apply(fired)), Optional.of(interval.end()), row.staleAt());
    }
    WatchRepository.save(tx, spec, row);
    return judged == MAX_AT_ONCE;
  }

  private static boolean isPast(PipelineSpec spec, WatchRow row, Instant now) {
    return row.firesAt()
        .flatMap(fired -> spec.schedule().deadline().map(fired::plus))
        .filter(deadline -> !deadline.isAfter(now))
        .isPresent();
  }

  /** Gives the next time from which a deadline counts: a firing, or else an interval's end. */
  private static UnaryOperator<Instant> firings(PipelineSpec spec) {
    PartitionTimeline timeline = spec.timeline();
    return spec.schedule()
        .cron(timeline)
        .<UnaryOperator<Instant>>map(cron -> cron::next)
        .orElse(after -> timeline.next(timeline.floor(after)));
  }

  private static Interval covered(PipelineSpec spec, Instant fired) {
    return spec.schedule().covered(spec.timeline(), fired);
  }
}
