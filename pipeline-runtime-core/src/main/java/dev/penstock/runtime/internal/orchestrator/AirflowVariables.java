package dev.penstock.runtime.internal.orchestrator;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What Airflow's variables say of a task. They hold no interval: a logical date is not one. */
public final class AirflowVariables {
  public static final String SYSTEM = "airflow";

  private AirflowVariables() {}

  public static Optional<LaunchOrigin.ExternalLauncher> launcher(Map<String, String> environment) {
    Optional<String> dag = variable(environment, "DAG_ID");
    Optional<String> run = variable(environment, "DAG_RUN_ID");
    if (dag.isEmpty() || run.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new LaunchOrigin.ExternalLauncher(
            SYSTEM,
            dag.get() + variable(environment, "TASK_ID").map(task -> "." + task).orElse(""),
            run.get(),
            variable(environment, "TRY_NUMBER")
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf)));
  }

  /**
   * An interval that a template may have filled in. Its likeliest mistake is named whoever the
   * launcher is, since a pod that Airflow starts gets none of its variables.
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

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get("AIRFLOW_CTX_" + name))
        .filter(text -> !text.isBlank());
  }
}
