package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillDispatcher;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillRow;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.scheduling.AssetTriggers;
import dev.penstock.controlplane.internal.jdbc.scheduling.CronFirings;
import dev.penstock.controlplane.internal.jdbc.scheduling.RunDispatcher;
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
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jdbi.v3.core.statement.Query;

/**
 * {@link DispatchStore}. Each run is looked at in a transaction of its own, to keep the order of locks.
 */
record JdbcDispatch(StoreDatabase database) implements DispatchStore {
  private static final String DUE =
      """
      SELECT id, run_id AS subject, pipeline_id FROM pipeline_run
      WHERE due_at IS NOT NULL AND status <> 'WAITING' AND due_at <= :now AND backfill_id IS NULL
        AND (status <> 'RUNNING' OR lease_until <= :now) AND id > :after AND {scope pipeline_id}
      ORDER BY id LIMIT 100
      """;

  private static final String WAITING =
      """
      SELECT id, run_id AS subject, pipeline_id FROM pipeline_run r
      WHERE ended_at IS NULL AND status = 'WAITING' AND due_at IS NOT NULL AND {scope pipeline_id}
        AND CASE WHEN :backfillId = '' THEN backfill_id IS NULL ELSE EXISTS (
          SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id AND i.backfill_id = :backfillId) END
      """;

  private static final String BACKFILLS =
      """
      SELECT id, backfill_id AS subject, pipeline_id FROM pipeline_backfill b
      WHERE state = 'OPEN' AND {scope pipeline_id}
        AND EXISTS (SELECT 1 FROM pipeline_deployment d WHERE d.pipeline_id = b.pipeline_id
          AND d.definition_digest = b.definition_digest AND d.folder = b.folder)
        AND (EXISTS (SELECT 1 FROM pipeline_backfill_item i WHERE i.backfill_id = b.backfill_id AND i.run_id IS NULL AND NOT i.skipped)
          OR EXISTS (SELECT 1 FROM pipeline_run r WHERE r.backfill_id = b.backfill_id AND r.due_at IS NOT NULL))
      ORDER BY id
      """;

  /** A run, or a backfill. */
  private record Candidate(long id, String subject, String pipelineId) {}

  @Override
  public LaunchableRun order(String runId) {
    return database.read(tx -> RunDispatcher.order(tx, runId));
  }

  @Override
  public int openDue() {
    int taken = 0;
    for (String pipelineId : database.read(CronFirings::due)) {
      taken += database.write(tx -> CronFirings.take(tx, pipelineId));
    }
    for (long id : database.read(AssetTriggers::queued)) {
      taken += database.write(tx -> AssetTriggers.take(tx, id)) ? 1 : 0;
    }
    return taken;
  }

  @Override
  public int wake(RunQueue queue) {
    List<String> backfills = new ArrayList<>(List.of(queue.backfillId().orElse("")));
    backfills.addAll(deployedBackfills(queue));
    int woken = 0;
    for (String id : backfills) {
      for (Candidate each :
          database.read(tx -> candidates(tx.query(WAITING).bind("backfillId", id)))) {
        woken += wants(queue, each) && database.write(tx -> wake(tx, each.subject())) ? 1 : 0;
      }
    }
    return woken;
  }

  @Override
  public RunOffer offer(RunQueue queue, Set<String> busy) {
    if (queue.backfillId().isPresent()) {
      return turn(queue.backfillId().get(), busy, queue.forWorkers());
    }
    boolean deployedOnly = queue.forWorkers() || database.caller().verified();
    List<Candidate> page = due(0);
    for (; !page.isEmpty(); page = due(page.get(page.size() - 1).id())) {
      for (Candidate each : page) {
        Optional<LaunchableRun> order =
            wants(queue, each) && !busy.contains(each.subject())
                ? database.write(tx -> offerRun(tx, each.subject(), deployedOnly))
                : Optional.empty();
        if (order.isPresent()) {
          return new RunOffer(order, true);
        }
      }
    }
    return deployedBackfills(queue).stream()
        .map(id -> turn(id, busy, true))
        .filter(offer -> offer.order().isPresent())
        .findFirst()
        .orElse(new RunOffer(Optional.empty(), false));
  }

  @Override
  public void settle(String runId) {
    database.write(
        tx ->
            tx.update(
                    "UPDATE pipeline_run SET due_at = NULL WHERE run_id = :runId AND ended_at IS NOT NULL")
                .bind("runId", runId)
                .execute());
  }

  @Override
  public void release(String runId) {
    database.write(
        tx ->
            tx.update(
                    "UPDATE pipeline_run SET due_at = :now WHERE run_id = :runId AND due_at IS NOT NULL")
                .bind("now", tx.now())
                .bind("runId", runId)
                .execute());
  }

  @Override
  public Optional<LaunchableRun> refresh(String runId, String reason) {
    NameRules.requireText("reason", reason);
    return database.change(
        "refresh",
        runId,
        tx -> {
          RunRow stale = RunRepository.find(tx, runId).orElseThrow(() -> RunRepository.unknown(runId));
          RunRow latest = RunRepository.lockLatest(tx, stale.key()).orElseThrow();
          if (RunRepository.definition(tx, stale).isIncremental()) {
            throw PipelineException.invalid(
                "Cannot refresh run %s: it is an increment, whose rows would be added twice. Correct them with a new one."
                    .formatted(runId));
          }
          if (!latest.status().isFinal() || latest.isActive() || latest.isStopped()) {
            return Optional.of(RunDispatcher.order(tx, latest.runId()));
          }
          return VersionRepository.ofRun(tx, runId).stream().noneMatch(Materialization::isCurrent)
              ? Optional.empty()
              : Optional.of(
                  RunDispatcher.order(
                      tx,
                      successor(tx, latest)
                          .open(
                              latest.key(), Optional.of(latest), Reason.DEPENDENCY_REFRESH, reason)
                          .runId()));
        });
  }

  private boolean wake(StoreTx tx, String runId) {
    Optional<RunRow> run =
        RunRepository.lockIfFree(tx, runId).filter(found -> found.status() == RunStatus.WAITING);
    boolean admitted = run.filter(new RunDispatcher(tx, false)::admit).isPresent();
    if (admitted) {
      new RunTransitions(tx, run.get()).wake();
    }
    return admitted;
  }

  private RunOffer turn(String backfillId, Set<String> busy, boolean deployedOnly) {
    while (true) {
      Optional<RunOffer> offer =
          database.write(tx -> new BackfillDispatcher(tx, backfillId, deployedOnly).take(busy));
      if (offer.isPresent()) {
        return offer.get();
      }
    }
  }

  /** Those that have work left for a worker. */
  private List<String> deployedBackfills(RunQueue queue) {
    if (!queue.forWorkers() || queue.backfillId().isPresent()) {
      return List.of();
    }
    return database
        .read(
            tx ->
                candidates(tx.query(BACKFILLS)).stream()
                    .filter(each -> suitsWorkers(tx, each.subject()))
                    .toList())
        .stream()
        .filter(each -> wants(queue, each))
        .map(Candidate::subject)
        .toList();
  }

  /** Workers refuse a reference that the definition lacks, so such a backfill is its launcher's. */
  private boolean suitsWorkers(StoreTx tx, String backfillId) {
    BackfillRow row = BackfillRow.find(tx, backfillId).orElseThrow();
    return EnvReferences.firstBeyond(
            row.terms().parameters(), row.definition(tx).spec().schedule().parameters())
        .isEmpty();
  }

  private Optional<LaunchableRun> offerRun(StoreTx tx, String runId, boolean deployedOnly) {
    RunDispatcher offering = new RunDispatcher(tx, deployedOnly);
    Optional<RunRow> failed =
        RunRepository.find(tx, runId).filter(run -> run.status() == RunStatus.FAILED);
    if (failed.isPresent()) {
      // Only a conflict leaves a failed run due. No attempt can mend that, but a new run may.
      RunRow latest = RunRepository.lockLatest(tx, failed.get().key()).orElseThrow();
      RunRepository.due(tx, failed.get(), Optional.empty());
      return latest.runId().equals(runId) && latest.standing().reason() != Reason.RETRY
          ? offering.offer(
              successor(tx, latest)
                  .due()
                  .open(latest.key(), Optional.of(latest), Reason.RETRY, "after a conflict"))
          : Optional.empty();
    }
    return RunRepository.lockIfFree(tx, runId)
        .filter(offering::isDue)
        .filter(run -> !offering.isBehindAnother(run))
        .flatMap(offering::offer);
  }

  /**
   * Under what is deployed, if that writes the same assets; else under the run's own definition.
   */
  private NewRun successor(StoreTx tx, RunRow run) {
    PipelineSpec own = RunRepository.definition(tx, run);
    return DeploymentRepository.find(tx, run.pipelineId())
        .filter(
            deployed ->
                RunDispatcher.fits(deployed.spec(), run)
                    && own.outputs().stream()
                        .allMatch(output -> deployed.spec().output(output.asset()).isPresent()))
        .map(
            deployed ->
                NewRun.like(
                    tx, run, deployed.spec(), deployed.definition().folder().toString()))
        .orElseGet(() -> NewRun.like(tx, run, own, run.standing().folder()));
  }

  private List<Candidate> due(long after) {
    return database.read(
        tx -> candidates(tx.query(DUE).bind("now", tx.now()).bind("after", after)));
  }

  private static List<Candidate> candidates(Query query) {
    return query
        .map(
            (row, context) ->
                new Candidate(
                    row.getLong("id"), row.getString("subject"), row.getString("pipeline_id")))
        .list();
  }

  private static boolean wants(RunQueue queue, Candidate candidate) {
    return queue.pipelines().isEmpty() || queue.pipelines().contains(candidate.pipelineId());
  }
}
