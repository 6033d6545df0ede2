package dev.penstock.server.internal.console.query;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.scheduling.RetryHandover;
import dev.penstock.runtime.internal.spec.PipelineSpec;

/**
 * Says who will start a run that is READY or WAITING.
 *
 * @param hasProgram whether its definition names a program, so that the command can launch it
 */
public record RunPickup(RunTaker taker, boolean hasProgram, boolean isStream) {
  /** Who can start a run. */
  public enum RunTaker {
    /** Any worker or scheduler that serves its pipeline. */
    WORKER,
    /** Only the process that works through its backfill, whose definition was never deployed. */
    BACKFILL,
    /** Nobody, until someone launches it. */
    NOBODY
  }

  static RunPickup of(StoreTx tx, RunRow run) {
    PipelineSpec spec = RunRepository.definition(tx, run);
    return new RunPickup(taker(tx, run), spec.program().canBeStarted(), spec.isStream());
  }

  /** Says who would start a retry of the run. An isolated backfill retries its runs itself. */
  static RunPickup ofRetry(StoreTx tx, RunRow run) {
    RunTaker taker = RetryHandover.suitsWorkers(tx, run) ? RunTaker.WORKER : RunTaker.NOBODY;
    PipelineSpec spec =
        taker == RunTaker.WORKER
            ? DeploymentRepository.find(tx, run.pipelineId()).orElseThrow().spec()
            : RunRepository.definition(tx, run);
    return new RunPickup(
        RunRepository.isIsolated(tx, run) ? RunTaker.BACKFILL : taker,
        spec.program().canBeStarted(),
        spec.isStream());
  }

  private static RunTaker taker(StoreTx tx, RunRow run) {
    if (run.standing().dueAt().isEmpty()) {
      return RunTaker.NOBODY;
    }
    boolean asDeployed = RunRepository.isAsDeployed(tx, run);
    if (run.backfillId().isPresent()) {
      return asDeployed && RetryHandover.suitsWorkers(tx, run)
          ? RunTaker.WORKER
          : RunTaker.BACKFILL;
    }
    // A run is given the deployed definition only until its first attempt.
    return asDeployed || (run.attempt() == 0 && RetryHandover.suitsWorkers(tx, run))
        ? RunTaker.WORKER
        : RunTaker.NOBODY;
  }
}
