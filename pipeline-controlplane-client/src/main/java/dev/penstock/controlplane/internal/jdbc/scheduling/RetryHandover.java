package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.LocationSyntax;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides whether the retry of a run is handed to workers, or left to the next launch. */
public final class RetryHandover {
  private RetryHandover() {}

  /**
   * Whether a worker could do this run's work. Its pipeline must be deployed, and its parameters
   * must name no variable that only the launcher's machine may resolve. A run of a definition that
   * was never deployed qualifies only if the deployed one writes the same outputs to the same
   * places, since a worker would run that one.
   */
  public static boolean suitsWorkers(StoreTx tx, RunRow run) {
    PipelineSpec own = RunRepository.definition(tx, run);
    return DeploymentRepository.find(tx, run.pipelineId())
        .map(StoredDeployment::definition)
        .filter(deployed -> namesOnlyDeployedVariables(tx, run, deployed.spec()))
        .filter(deployed -> RunRepository.isAsDeployed(tx, run) || canReplace(deployed, own, run))
        .isPresent();
  }

  /** Makes the backfills that counted a run count its retry, and so learn if that publishes. */
  public static void replaceInBackfills(StoreTx tx, String runId, String retryId) {
    tx.update("UPDATE pipeline_backfill_item SET run_id = :retryId WHERE run_id = :runId")
        .bind("runId", runId)
        .bind("retryId", retryId)
        .execute();
  }

  private static boolean namesOnlyDeployedVariables(StoreTx tx, RunRow run, PipelineSpec deployed) {
    return EnvReferences.firstBeyond(run.parameters(), deployed.schedule().parameters()).isEmpty()
        || (RunRepository.isAsDeployed(tx, run)
            && EnvReferences.firstBeyond(
                    run.parameters(), RunRepository.definition(tx, run).schedule().parameters())
                .isEmpty());
  }

  /** A trial with other outputs or places must not turn into a run that publishes the real ones. */
  private static boolean canReplace(LoadedDefinition deployed, PipelineSpec own, RunRow run) {
    return ScheduleRules.fits(deployed.spec(), run.interval())
        && deployed.spec().afterPublish().equals(own.afterPublish())
        && targets(deployed.spec(), deployed.folder())
            .equals(targets(own, Path.of(run.standing().folder())));
  }

  private static Set<List<Object>> targets(PipelineSpec spec, Path folder) {
    return spec.outputs().stream()
        .map(
            output ->
                List.of(
                    output.asset(),
                    output.sink(),
                    output.table(),
                    output.customSink(),
                    output.partitionKey(),
                    output
                        .location()
                        .map(
                            place ->
                                output.table().isPresent() || !isRelative(place)
                                    ? place
                                    : folder + "/" + place)))
        .collect(Collectors.toSet());
  }

  private static boolean isRelative(String place) {
    return !place.startsWith("/") && !place.startsWith("${") && !LocationSyntax.isUri(place);
  }
}
