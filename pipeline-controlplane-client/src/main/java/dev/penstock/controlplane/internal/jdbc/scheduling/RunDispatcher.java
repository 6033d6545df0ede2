package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.launch.RunAdmission;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.RunStatus;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Hands one due run to a worker. The caller has locked its row. */
public final class RunDispatcher {
  /** How long a worker has to claim it, unless its lease is shorter. */
  private static final Duration HOLD = Duration.ofMinutes(1);

  private static final String ANOTHER_UNDER_WAY =
      """
      SELECT count(*) > 0 FROM pipeline_run
      WHERE pipeline_id = :id AND run_id <> :runId AND ended_at IS NULL
        AND (lease_until > :lapsedBy OR (status = 'READY' AND due_at > :now))
      """;

  private final StoreTx tx;
  private final boolean deployedOnly;

  /** With {@code deployedOnly}, any other run is left to whoever gave it its definition. */
  public RunDispatcher(StoreTx tx, boolean deployedOnly) {
    this.deployedOnly = deployedOnly;
    this.tx = tx;
  }

  public static LaunchableRun order(StoreTx tx, String runId) {
    RunRow run = RunRepository.find(tx, runId).orElseThrow(() -> RunRepository.unknown(runId));
    return new LaunchableRun(
        RunRecordReader.get(tx, runId),
        new LoadedDefinition(RunRepository.definition(tx, run), Path.of(run.standing().folder())),
        run.plan().layouts());
  }

  public boolean isDue(RunRow run) {
    return run.standing().dueAt().filter(time -> time <= tx.now()).isPresent()
        && run.status() != RunStatus.WAITING
        && (run.status() != RunStatus.RUNNING || run.hasExpired(tx.lapsedBy()));
  }

  /** Whether it is an increment that a launch would find another in the way of. */
  public boolean isBehindAnother(RunRow run) {
    return !run.status().isFinal()
        && RunRepository.definition(tx, run).isIncremental()
        && tx.query(ANOTHER_UNDER_WAY)
            .bind("id", run.pipelineId())
            .bind("runId", run.runId())
            .bind("now", tx.now())
            .bind("lapsedBy", tx.lapsedBy())
            .mapTo(Boolean.class)
            .one();
  }

  /** Empty if it turns out to have to wait, or to have nothing left to do. */
  public Optional<LaunchableRun> offer(RunRow due) {
    if (due.status() == RunStatus.FAILED) {
      RunRepository.due(tx, due, Optional.empty());
      return Optional.empty();
    }
    if (due.attempt() == 0 && !admit(due)) {
      return Optional.empty();
    }
    Duration lease = RunRepository.definition(tx, due).limits().lease();
    RunRepository.due(tx, due, Optional.of(tx.now() + EpochMicros.of(Collections.min(List.of(HOLD, lease)))));
    if (deployedOnly && !RunRepository.isAsDeployed(tx, RunRepository.lock(tx, due.runId()))) {
      return Optional.empty();
    }
    return Optional.of(order(tx, due.runId()));
  }

  /** Whether a run that has never been claimed may start, under the definition now in force. */
  public boolean admit(RunRow unclaimed) {
    Optional<LoadedDefinition> inForce =
        unclaimed.backfillId().isPresent()
            ? unclaimed
                .backfillId()
                .flatMap(id -> BackfillRow.find(tx, id))
                .map(backfill -> backfill.definition(tx))
            : DeploymentRepository.find(tx, unclaimed.pipelineId())
                .map(StoredDeployment::definition);
    PipelineSpec own = RunRepository.definition(tx, unclaimed);
    // Under another timeline its interval would not be whole partitions.
    RunRow run =
        inForce
            .filter(
                next ->
                    !next.spec().equals(own)
                        || !next.folder().toString().equals(unclaimed.standing().folder()))
            .filter(next -> fits(next.spec(), unclaimed))
            .map(
                next ->
                    RunRepository.redefine(tx, unclaimed,
                        DefinitionRepository.keep(tx, next.spec()),
                        next.folder().toString(),
                        new RunRow.OutputPlan(List.of(), next.spec().slots(unclaimed.interval()))))
            .orElse(unclaimed);
    return new RunAdmission(tx, run).attemptOrFail().isPresent();
  }

  public static boolean fits(PipelineSpec definition, RunRow run) {
    try {
      List<AssetSlot> unused = definition.slots(run.interval());
      return true;
    } catch (PipelineException e) {
      return false;
    }
  }
}
