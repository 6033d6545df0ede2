package dev.penstock.runtime.internal.model.context;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Advice for a launch from Airflow or Dagster whose interval is missing or empty. */
public final class IntervalAdvice {
  private static final Map<String, String> BY_SYSTEM =
      Map.of(
          LaunchOrigin.AIRFLOW,
          "Airflow's variables hold none. To cover the last whole day, or other grain, pass"
              + " --scheduled-at '{{ dag_run.data_interval_end or dag_run.run_after }}' to"
              + " 'pipeline run', or the same as --pipeline.scheduled-at to the job.",
          LaunchOrigin.DAGSTER,
          "Dagster Pipes sends a time window only for a single partition. For a range, put the"
              + " start and the end of context.partition_time_window in"
              + " extras['penstock']['time_window']. If the step has no time partitions, pass"
              + " --date to 'pipeline run', or --pipeline.date to the job.");

  private IntervalAdvice() {}

  /** The way out for a launch with no interval. Empty unless Airflow or Dagster launched it. */
  public static Optional<String> of(LaunchOrigin origin) {
    return origin.launcher().map(launcher -> BY_SYSTEM.get(launcher.system()));
  }

  /**
   * Makes an interval that a template may have filled in. Airflow's usual mistake is explained
   * whoever the launcher is, since a pod that Airflow starts gets none of its variables.
   */
  public static Interval templated(Instant start, Instant end) {
    try {
      return new Interval(start, end);
    } catch (PipelineException empty) {
      throw start.equals(end)
          ? PipelineException.invalid(
              empty.getMessage()
                  + " In Airflow 3 a bare cron schedule gives such intervals: pass the time"
                  + " as --scheduled-at, or use CronDataIntervalTimetable.")
          : empty;
    }
  }
}
