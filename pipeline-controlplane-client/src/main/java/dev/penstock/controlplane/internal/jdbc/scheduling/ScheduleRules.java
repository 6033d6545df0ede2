package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Decides when a schedule fires, and which runs it asks for. */
public final class ScheduleRules {
  private ScheduleRules() {}

  /**
   * Returns the next firing of a pipeline that is being deployed, or empty if it has no cron
   * schedule. An unchanged schedule keeps its pending firing. A new one counts from now, unless the
   * old one had yet to fire for an interval that has ended, which would otherwise never run.
   */
  public static Optional<Instant> nextFiring(
      Optional<PipelineSpec> before, Optional<Instant> pending, PipelineSpec next, Instant now) {
    if (before.filter(old -> firings(old).equals(firings(next))).isPresent()) {
      return pending;
    }
    Instant from =
        before
            .filter(old -> old.timeline().equals(next.timeline()))
            .filter(old -> !old.schedule().tick() && !next.schedule().tick())
            .flatMap(old -> pending.map(firing -> old.schedule().covered(old.timeline(), firing)))
            .map(owed -> owed.end().minusNanos(1))
            .filter(now::isAfter)
            .orElse(now);
    return firings(next)
        .flatMap(any -> next.schedule().cron(next.timeline()))
        .map(cron -> cron.next(from));
  }

  /** A scheduled run has the key of any other for its interval, so the interval runs only once. */
  static String key(PipelineSpec spec, Optional<Interval> interval) {
    return NewRun.key(spec.pipelineId(), interval, spec.schedule().parameters(), Optional.empty());
  }

  /** Whether the interval is whole partitions under the definition's timeline. */
  static boolean fits(PipelineSpec definition, Optional<Interval> interval) {
    try {
      List<AssetSlot> unused = definition.slots(interval);
      return true;
    } catch (PipelineException e) {
      return false;
    }
  }

  /** Returns the cron expression and its zone, if a scheduler fires the pipeline. */
  private static Optional<String> firings(PipelineSpec spec) {
    return spec.schedule()
        .expression()
        .filter(cron -> spec.schedule().type() == ScheduleSpec.Type.CRON)
        .map(cron -> cron + " " + spec.timeline().zone());
  }
}
