package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillDispatcher;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.scheduling.AssetTriggers;
import dev.penstock.controlplane.internal.jdbc.scheduling.CronFirings;
import dev.penstock.controlplane.internal.jdbc.scheduling.DispatchRepository;
import dev.penstock.controlplane.internal.jdbc.scheduling.DispatchRepository.DispatchCandidate;
import dev.penstock.controlplane.internal.jdbc.scheduling.DispatchRepository.WaitingRun;
import dev.penstock.controlplane.internal.jdbc.scheduling.RunDispatcher;
import dev.penstock.controlplane.internal.jdbc.scheduling.ScheduleRepository;
import dev.penstock.controlplane.internal.jdbc.step.StreamStateRepository;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.internal.protocol.LaunchableRun;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.RunStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves schedulers and workers. Each run gets its own transaction, to keep the order of locks. */
record JdbcDispatch(StoreDatabase database) implements DispatchStore {
  @Override
  public LaunchableRun order(String runId) {
    return database.read(tx -> RunDispatcher.launchable(tx, runId));
  }

  @Override
  public int openDue() {
    int taken = 0;
    for (String pipelineId : database.read(ScheduleRepository::duePipelines)) {
      taken += database.write(tx -> CronFirings.take(tx, pipelineId));
    }
    for (long id : database.read(ScheduleRepository::queuedTriggers)) {
      taken += database.write(tx -> AssetTriggers.take(tx, id)) ? 1 : 0;
    }
    return taken;
  }

  @Override
  public int wake(RunQueue queue) {
    List<String> backfills = new ArrayList<>(List.of(queue.backfillId().orElse("")));
    backfills.addAll(backfillsForWorkers(queue));
    int woken = 0;
    for (String id : backfills) {
      Set<String> heldPipelines = new HashSet<>();
      for (WaitingRun run : database.read(tx -> DispatchRepository.waitingRuns(tx, id))) {
        if (!wants(queue, run.pipelineId())
            || (run.isHeld() && heldPipelines.contains(run.pipelineId()))) {
          continue;
        }
        if (database.write(tx -> wake(tx, run.runId()))) {
          woken++;
        } else if (run.isHeld()) {
          heldPipelines.add(run.pipelineId());
        }
      }
    }
    return woken;
  }

  @Override
  public RunOffer offer(RunQueue queue, Set<String> busy) {
    if (queue.backfillId().isPresent()) {
      return offerFromBackfill(queue.backfillId().get(), busy, queue.forWorkers());
    }
    boolean deployedOnly = queue.forWorkers() || database.caller().verified();
    List<DispatchCandidate> page = dueRuns(0);
    for (; !page.isEmpty(); page = dueRuns(page.get(page.size() - 1).id())) {
      for (DispatchCandidate each : page) {
        Optional<LaunchableRun> run =
            wants(queue, each.pipelineId()) && !busy.contains(each.subject())
                ? database.write(tx -> offerRun(tx, each.subject(), deployedOnly))
                : Optional.empty();
        if (run.isPresent()) {
          return new RunOffer(run, true);
        }
      }
    }
    return backfillsForWorkers(queue).stream()
        .map(id -> offerFromBackfill(id, busy, true))
        .filter(offer -> offer.order().isPresent())
        .findFirst()
        .orElse(new RunOffer(Optional.empty(), false));
  }

  @Override
  public void settle(String runId) {
    database.update(tx -> DispatchRepository.settle(tx, runId));
  }

  @Override
  public void release(String runId) {
    database.update(tx -> DispatchRepository.release(tx, runId));
  }

  @Override
  public Optional<LaunchableRun> refresh(String runId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change("refresh", runId, tx -> refresh(tx, runId, reason));
  }

  private static Optional<LaunchableRun> refresh(StoreTx tx, String runId, String reason) {
    RunRow stale = RunRepository.get(tx, runId);
    RunRow latest = RunRepository.lockLatest(tx, stale.key()).orElseThrow();
    if (RunRepository.definition(tx, stale).isStream()) {
      throw PipelineException.invalid(
          "Cannot refresh run %s: it is a stream's, whose rows would be added twice. To read its input again, use 'pipeline streams reset'."
              .formatted(runId));
    }
    if (RunRepository.definition(tx, stale).isIncremental()) {
      throw PipelineException.invalid(
          "Cannot refresh run %s: it is an increment, whose rows would be added twice. Correct them with a new one."
              .formatted(runId));
    }
    if (!latest.status().isFinal() || latest.isActive() || latest.isStopped()) {
      return Optional.of(RunDispatcher.launchable(tx, latest.runId()));
    }
    if (VersionRepository.ofRun(tx, runId).stream().noneMatch(Materialization::isCurrent)) {
      return Optional.empty();
    }
    NewRun next = RunDispatcher.successor(tx, latest);
    RunRow opened = next.open(latest.key(), Optional.of(latest), Reason.DEPENDENCY_REFRESH, reason);
    return Optional.of(RunDispatcher.launchable(tx, opened.runId()));
  }

  private static boolean wake(StoreTx tx, String runId) {
    Optional<RunRow> admitted =
        RunRepository.lockIfFree(tx, runId)
            .filter(run -> run.status() == RunStatus.WAITING)
            .filter(new RunDispatcher(tx, false)::admit);
    admitted.ifPresent(run -> new RunTransitions(tx, run).wake());
    return admitted.isPresent();
  }

  private static Optional<LaunchableRun> offerRun(StoreTx tx, String runId, boolean deployedOnly) {
    RunDispatcher dispatcher = new RunDispatcher(tx, deployedOnly);
    Optional<RunRow> failed =
        RunRepository.find(tx, runId).filter(run -> run.status() == RunStatus.FAILED);
    if (failed.isEmpty()) {
      return RunRepository.lockIfFree(tx, runId)
          .filter(run -> dispatcher.isDue(run) && !dispatcher.isBehindAnother(run))
          .flatMap(dispatcher::offer);
    }
    // Only a conflict leaves a failed run due. No attempt can mend that, but a new run may.
    RunRow latest = RunRepository.lockLatest(tx, failed.get().key()).orElseThrow();
    RunRepository.due(tx, failed.get(), Optional.empty());
    if (!latest.runId().equals(runId)
        || latest.standing().reason() == Reason.RETRY
        || StreamStateRepository.get(tx, latest.pipelineId()).orders().stopOf(runId).isPresent()) {
      return Optional.empty();
    }
    NewRun retry = RunDispatcher.successor(tx, latest).due();
    return dispatcher.offer(
        retry.open(latest.key(), Optional.of(latest), Reason.RETRY, "after a conflict"));
  }

  private RunOffer offerFromBackfill(String id, Set<String> busy, boolean deployedOnly) {
    Optional<RunOffer> offer = Optional.empty();
    while (offer.isEmpty()) {
      offer = database.write(tx -> new BackfillDispatcher(tx, id, deployedOnly).step(busy));
    }
    return offer.get();
  }

  private List<String> backfillsForWorkers(RunQueue queue) {
    if (!queue.forWorkers() || queue.backfillId().isPresent()) {
      return List.of();
    }
    return database.read(
        tx ->
            DispatchRepository.deployedBackfills(tx).stream()
                .filter(each -> wants(queue, each.pipelineId()) && suitsWorkers(tx, each.subject()))
                .map(DispatchCandidate::subject)
                .toList());
  }

  /**
   * Workers refuse a parameter that names an environment variable which the definition does not, so
   * only its launcher can run such a backfill.
   */
  private static boolean suitsWorkers(StoreTx tx, String backfillId) {
    BackfillRow row = BackfillRepository.find(tx, backfillId).orElseThrow();
    PipelineSpec spec = DefinitionRepository.get(tx, row.definitionDigest());
    return EnvReferences.firstBeyond(row.terms().parameters(), spec.schedule().parameters())
        .isEmpty();
  }

  private List<DispatchCandidate> dueRuns(long afterId) {
    return database.read(tx -> DispatchRepository.dueRuns(tx, afterId));
  }

  private static boolean wants(RunQueue queue, String pipelineId) {
    return queue.pipelines().isEmpty() || queue.pipelines().contains(pipelineId);
  }
}
