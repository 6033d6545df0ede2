package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.launch.RunAdmission;
import dev.penstock.controlplane.internal.jdbc.pool.PoolPlaces;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.RunStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Hands a due run to a worker. The caller has locked the run's row.
 *
 * @param deployedOnly leaves a run whose definition was never deployed to whoever launched it
 */
public record RunDispatcher(StoreTx tx, boolean deployedOnly) {
  /** How long a worker has to claim an offered run, unless the run's lease is shorter. */
  private static final Duration HOLD = Duration.ofMinutes(1);

  public static LaunchableRun launchable(StoreTx tx, String runId) {
    RunRow run = RunRepository.get(tx, runId);
    return new LaunchableRun(
        RunRecordReader.get(tx, runId),
        new LoadedDefinition(RunRepository.definition(tx, run), Path.of(run.standing().folder())),
        run.plan().layouts());
  }

  /**
   * Prepares the run that follows another, under the deployed definition if that can replace it.
   */
  public static NewRun successor(StoreTx tx, RunRow run) {
    PipelineSpec own = RunRepository.definition(tx, run);
    return DeploymentRepository.find(tx, run.pipelineId())
        .map(StoredDeployment::definition)
        .filter(next -> ScheduleRules.fits(next.spec(), run.interval()))
        .filter(
            next ->
                own.outputs().stream().allMatch(it -> next.spec().output(it.asset()).isPresent()))
        .map(next -> NewRun.like(tx, run, next.spec(), next.folder().toString()))
        .orElseGet(() -> NewRun.like(tx, run, own, run.standing().folder()));
  }

  /** Prepares the run that a deployed pipeline's schedule asks for. */
  static NewRun scheduled(StoreTx tx, StoredDeployment deployed, Optional<Interval> interval) {
    PipelineSpec spec = deployed.spec();
    String folder = deployed.definition().folder().toString();
    return new NewRun(tx, spec, folder, interval, spec.schedule().parameters()).due();
  }

  public boolean isDue(RunRow run) {
    return run.standing().dueAt().filter(time -> time <= tx.now()).isPresent()
        && run.status() != RunStatus.WAITING
        && (run.status() != RunStatus.RUNNING || run.hasExpired(tx.lapsedBy()));
  }

  /** Whether the run is an increment that has to wait for another run of its pipeline. */
  public boolean isBehindAnother(RunRow run) {
    return !run.status().isFinal()
        && RunRepository.definition(tx, run).isIncremental()
        && DispatchRepository.hasOtherUnderWay(tx, run);
  }

  /** Holds the run for a worker. Returns empty if it has to wait, or has nothing left to do. */
  public Optional<LaunchableRun> offer(RunRow due) {
    if (due.status() == RunStatus.FAILED) {
      RunRepository.due(tx, due, Optional.empty());
      return Optional.empty();
    }
    if (due.status() == RunStatus.READY && !admit(due)) {
      return Optional.empty();
    }
    Duration lease = RunRepository.definition(tx, due).limits().lease();
    long hold = Math.min(EpochMicros.of(HOLD), EpochMicros.of(lease));
    RunRepository.due(tx, due, Optional.of(tx.now() + hold));
    if (deployedOnly && !RunRepository.isAsDeployed(tx, RunRepository.lock(tx, due.runId()))) {
      return Optional.empty();
    }
    return Optional.of(launchable(tx, due.runId()));
  }

  /**
   * Returns whether a run that is READY or WAITING may start, and otherwise leaves it WAITING or
   * FAILED.
   */
  public boolean admit(RunRow idle) {
    RunRow run = idle.attempt() == 0 ? underDefinitionInForce(idle) : idle;
    boolean admitted =
        run.attempt() == 0
            ? new RunAdmission(tx, run).attemptOrFail().isPresent()
            : !RunAdmission.awaitResume(tx, run);
    return admitted
        && PoolPlaces.of(tx, RunRepository.definition(tx, run))
            .map(pool -> pool.promise(run))
            .orElse(true);
  }

  private RunRow underDefinitionInForce(RunRow unclaimed) {
    Optional<LoadedDefinition> inForce =
        unclaimed.backfillId().isPresent()
            ? DispatchRepository.backfillDefinition(tx, unclaimed.backfillId().get())
            : DeploymentRepository.find(tx, unclaimed.pipelineId())
                .map(StoredDeployment::definition);
    return inForce.map(next -> redefine(unclaimed, next)).orElse(unclaimed);
  }

  private RunRow redefine(RunRow run, LoadedDefinition next) {
    PipelineSpec spec = next.spec();
    String folder = next.folder().toString();
    boolean same =
        spec.equals(RunRepository.definition(tx, run)) && folder.equals(run.standing().folder());
    if (same || !ScheduleRules.fits(spec, run.interval())) {
      return run;
    }
    RunRow.OutputPlan plan = new RunRow.OutputPlan(List.of(), spec.slots(run.interval()));
    return RunRepository.redefine(tx, run, DefinitionRepository.keep(tx, spec), folder, plan);
  }
}
