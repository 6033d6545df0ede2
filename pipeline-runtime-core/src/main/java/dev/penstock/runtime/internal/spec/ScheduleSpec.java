package dev.penstock.runtime.internal.spec;

import static dev.penstock.internal.shaded.jackson.annotation.JsonInclude.Include.NON_ABSENT;

import dev.penstock.internal.shaded.jackson.annotation.JsonInclude;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.time.CronSchedule;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What starts a pipeline's runs.
 *
 * @param tick whether a run covers the time since the firing before, in place of a grain
 * @param catchUp whether every firing that no scheduler saw is run, or just the latest
 * @param parameters those of each run that a scheduler opens
 * @param deadline how long after an interval comes due it must be published
 */
public record ScheduleSpec(
    Type type,
    Optional<String> expression,
    boolean tick,
    boolean catchUp,
    Map<String, String> parameters,
    @JsonInclude(NON_ABSENT) Optional<Duration> deadline) {
  public static final ScheduleSpec EXTERNAL =
      new ScheduleSpec(Type.EXTERNAL, Optional.empty(), false, true, Map.of(), Optional.empty());

  /** What fires: an outside caller, a cron expression, or the publication of an input. */
  public enum Type {
    EXTERNAL,
    CRON,
    ASSET
  }

  public ScheduleSpec {
    parameters = Collections.unmodifiableMap(new TreeMap<>(parameters));
  }

  public Optional<CronSchedule> cron(PartitionTimeline timeline) {
    return expression.map(text -> CronSchedule.parse(text, timeline.zone()));
  }

  /** The interval that a run covers if it fires at this time. */
  public Interval covered(PartitionTimeline timeline, Instant firesAt) {
    RunOptions.checkYear(firesAt);
    if (tick) {
      CronSchedule cron = cron(timeline).orElseThrow();
      Instant end = cron.latest(firesAt);
      return new Interval(cron.latest(end.minusNanos(1)), end);
    }
    Instant end = timeline.floor(firesAt);
    return new Interval(timeline.floor(end.minusNanos(1)), end);
  }
}
