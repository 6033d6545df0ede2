package dev.penstock.runtime.internal.orchestrator;

import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import java.util.Map;
import java.util.Optional;

/** Reads the task from Airflow's variables. They hold no interval, as a logical date is not one. */
public final class AirflowVariables {

  private AirflowVariables() {}

  public static Optional<LaunchOrigin.ExternalLauncher> launcher(Map<String, String> environment) {
    Optional<String> dag = variable(environment, "DAG_ID");
    Optional<String> run = variable(environment, "DAG_RUN_ID");
    if (dag.isEmpty() || run.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new LaunchOrigin.ExternalLauncher(
            LaunchOrigin.AIRFLOW,
            dag.get() + variable(environment, "TASK_ID").map(task -> "." + task).orElse(""),
            run.get(),
            variable(environment, "TRY_NUMBER")
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf)));
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get("AIRFLOW_CTX_" + name))
        .filter(text -> !text.isBlank());
  }
}
