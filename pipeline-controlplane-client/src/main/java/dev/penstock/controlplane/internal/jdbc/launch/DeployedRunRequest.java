package dev.penstock.controlplane.internal.jdbc.launch;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds or opens a run of a deployed pipeline, for a worker to launch. */
public final class DeployedRunRequest {
  private final StoreTx tx;
  private final StoredDeployment deployed;
  private final RunOptions ask;
  private final Map<String, String> parameters = new TreeMap<>();

  public DeployedRunRequest(StoreTx tx, String pipelineId, RunOptions ask) {
    this.tx = tx;
    this.ask = ask;
    String cannot = "Cannot ask for a run of " + SafeText.quote(pipelineId) + ": ";
    deployed =
        DeploymentRepository.find(tx, pipelineId)
            .orElseThrow(
                () -> PipelineException.invalid(cannot + "it is not deployed. Deploy it first."));
    if (ask.runId().isPresent() || ask.parameters().containsKey(RunOptions.REPLAY)) {
      throw PipelineException.invalid(
          cannot + "a replay, or a run by its id, is launched with 'pipeline run'.");
    }
    StreamSuccession.requirePlain(deployed.spec(), ask);
    EnvReferences.requireDeployed(
        cannot, ask.parameters(), deployed.spec().schedule().parameters());
    parameters.putAll(deployed.spec().schedule().parameters());
    parameters.putAll(ask.parameters());
    RunOptions.checkParameters(parameters);
  }

  public StoredRun request(String newRunId) {
    PipelineSpec spec = deployed.spec();
    String key = NewRun.key(spec.pipelineId(), ask.interval(), parameters, ask.key());
    Optional<RunRow> latest = RunRepository.lockLatest(tx, key);
    Optional<PrunedRun> pruned = PrunedRun.find(tx, key);
    Optional<RunRow> repeated = RunRepository.find(tx, newRunId);
    if (repeated.filter(run -> !run.key().equals(key)).isPresent()
        || latest.filter(run -> differs(run.interval(), run.parameters())).isPresent()
        || pruned
            .map(PrunedRun::summary)
            .filter(run -> differs(run.interval(), run.parameters()))
            .isPresent()) {
      throw PipelineException.invalid(
          "Cannot ask for that run of %s: its key was used for another interval or other parameters. Choose a new key."
              .formatted(spec.pipelineId()));
    }
    if (repeated.isPresent()) {
      return RunRecordReader.get(tx, newRunId);
    }
    Optional<Reason> reason =
        pruned.isPresent() ? RunSuccession.afterPruned(pruned.get(), spec, ask) : after(latest);
    if (reason.isEmpty()) {
      return pruned.isPresent() ? pruned.get().toRun(tx) : join(latest.orElseThrow());
    }
    RunRow run =
        new NewRun(tx, spec, deployed.definition().folder().toString(), ask.interval(), parameters)
            .named(newRunId)
            .due()
            .open(key, latest, reason.get(), ask.reprocess().orElse(""));
    // Admission is tried now, so that the caller learns at once of a refusal or a missing input.
    Optional<InputPins> unused = new RunAdmission(tx, run).attempt();
    return RunRecordReader.get(tx, newRunId);
  }

  private boolean differs(Optional<Interval> interval, Map<String, String> earlier) {
    return !interval.equals(ask.interval()) || !earlier.equals(parameters);
  }

  private Optional<Reason> after(Optional<RunRow> latest) {
    return latest.isEmpty()
        ? Optional.of(RunSuccession.first(ask))
        : latest
            .filter(run -> run.status().isFinal())
            .flatMap(run -> RunSuccession.after(tx, run, deployed.spec(), ask, Optional.empty()));
  }

  private StoredRun join(RunRow run) {
    RunRepository.schedule(tx, run);
    // No new run opens until this one is finished, so a worker has to be asked to finish it.
    if (!RunSuccession.namesItsRun(ask)
        && run.standing().dueAt().isEmpty()
        && RunSuccession.hasWorkLeft(tx, run)) {
      RunRepository.due(tx, run, Optional.of(tx.now()));
    }
    return RunRecordReader.get(tx, run.runId());
  }
}
