package dev.penstock.runtime.internal.orchestrator;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.Map;
import java.util.Optional;

/**
 * Refuses a launch after which Dagster would show partitions that have no data. To report nothing
 * would not be enough, since Pipes' own clients take an exit of 0 for a materialization.
 */
public final class DagsterLaunchCheck {
  private DagsterLaunchCheck() {}

  /** Checks a launch that reports to a Dagster step, and does nothing for any other. */
  public static void check(Map<String, String> environment, RunContext launch, PipelineSpec spec) {
    if (environment.getOrDefault(DagsterSession.VARIABLE, "").isBlank()) {
      return;
    }
    Optional<DagsterContext> step = DagsterContext.from(environment);
    step.ifPresent(found -> requireWholeWindow(found, launch));
    if (step.filter(DagsterContext::sharesOutputs).isPresent()) {
      requireIncrements(spec);
    }
  }

  private static void requireWholeWindow(DagsterContext step, RunContext launch) {
    Optional<Interval> missed = step.windowMissedBy(launch);
    if (missed.isPresent()) {
      throw PipelineException.invalid(
          "Cannot run %s for %s: Dagster's step is for %s, and would count that as done. Leave out the date or interval that was given."
              .formatted(launch.pipelineId(), launch.interval(), missed.get()));
    }
  }

  private static void requireIncrements(PipelineSpec spec) {
    for (OutputSpec output : spec.outputs()) {
      if (output.table().filter(OutputSpec.TableSpec::isIncremental).isEmpty()) {
        throw PipelineException.invalid(
            "Cannot run %s: the step's partitions are not only of time, so each key would replace what the others wrote to %s. Merge into a table. If no other key's rows need to stay there, set extras['penstock']['allow_replace'] to True."
                .formatted(spec.pipelineId(), output.asset()));
      }
    }
  }
}
