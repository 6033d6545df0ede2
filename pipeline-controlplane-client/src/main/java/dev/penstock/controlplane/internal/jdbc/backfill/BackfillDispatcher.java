package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.scheduling.RunDispatcher;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.protocol.DispatchStore;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunStatus;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One step of a backfill, under its lock: that is what bounds it among all workers. */
public final class BackfillDispatcher {
  private static final String OUTSTANDING =
      """
      SELECT r.run_id, r.ended_at IS NULL AS unfinished,
        CASE WHEN r.status = 'RUNNING' THEN r.lease_until > :lapsedBy OR r.due_at > :now ELSE r.due_at > :now END AS held
      FROM pipeline_run r
      WHERE r.due_at IS NOT NULL AND r.status <> 'WAITING'
        AND EXISTS (SELECT 1 FROM pipeline_backfill_item i WHERE i.run_id = r.run_id AND i.backfill_id = :id)
      ORDER BY held DESC, r.interval_start LIMIT 1000
      """;

  private static final String NEXT =
      """
      SELECT interval_start, interval_end, retried FROM pipeline_backfill_item
      WHERE backfill_id = :id AND run_id IS NULL AND NOT skipped
      ORDER BY interval_start LIMIT 1
      """;

  private static final String ASSIGN =
      """
      UPDATE pipeline_backfill_item SET run_id = :runId, skipped = :skipped
      WHERE backfill_id = :id AND interval_start = :start
      """;

  private record Outstanding(String runId, boolean unfinished, boolean held) {}

  private record Item(Interval interval, boolean retried) {}

  private final StoreTx tx;
  private final BackfillRow backfill;
  private final RunDispatcher offering;

  public BackfillDispatcher(StoreTx tx, String id, boolean deployedOnly) {
    offering = new RunDispatcher(tx, deployedOnly);
    this.tx = tx;
    backfill = BackfillRow.lock(tx, id);
  }

  /** An isolated backfill's runs are its own; any other's are those that a launch would find. */
  static String key(String backfillId, String pipelineId, DefaultBackfillRequest.BackfillTerms terms, Interval interval) {
    return NewRun.key(
        pipelineId,
        Optional.of(interval),
        terms.parameters(),
        Optional.of(backfillId + " " + interval).filter(own -> terms.isolate()));
  }

  /** Whether a run leaves a backfill that does not reprocess nothing to do. */
  static boolean isDone(StoreTx tx, RunRow run) {
    return run.status() == RunStatus.SUCCEEDED
        && !run.isActive()
        && !run.isRetryable()
        && !VersionRepository.anyInvalid(tx, run.runId());
  }

  /** Empty if the step was spent on a run that needs no worker, so that another is to follow. */
  public Optional<DispatchStore.RunOffer> take(Set<String> busy) {
    if (backfill.state() != Backfill.Status.OPEN) {
      return nothing(false);
    }
    List<Outstanding> outstanding =
        tx.query(OUTSTANDING)
            .bind("id", backfill.id())
            .bind("now", tx.now())
            .bind("lapsedBy", tx.lapsedBy())
            .map(
                (row, context) ->
                    new Outstanding(
                        row.getString("run_id"),
                        row.getBoolean("unfinished"),
                        row.getBoolean("held") || busy.contains(row.getString("run_id"))))
            .list();
    if (outstanding.stream().filter(run -> run.held() && run.unfinished()).count()
        >= backfill.terms().parallelism()) {
      return nothing(true);
    }
    Optional<RunRow> run =
        outstanding.stream()
            .filter(each -> !each.held())
            .findFirst()
            .map(each -> RunRepository.lock(tx, each.runId()));
    if (run.isEmpty()) {
      Optional<Item> next = next();
      if (next.isEmpty()) {
        return nothing(!outstanding.isEmpty());
      }
      run = open(next.get());
    }
    if (run.isEmpty()) {
      return Optional.empty();
    }
    if (offering.isDue(run.get()) && offering.isBehindAnother(run.get())) {
      return nothing(true);
    }
    return run.filter(offering::isDue)
        .flatMap(offering::offer)
        .map(order -> new DispatchStore.RunOffer(Optional.of(order), true));
  }

  private Optional<Item> next() {
    return tx.query(NEXT)
        .bind("id", backfill.id())
        .map(
            (row, context) ->
                new Item(
                    new Interval(
                        EpochMicros.toInstant(row.getLong("interval_start")),
                        EpochMicros.toInstant(row.getLong("interval_end"))),
                    row.getBoolean("retried")))
        .findOne();
  }

  /** Empty if the interval was done by a run that has been pruned. */
  private Optional<RunRow> open(Item item) {
    DefaultBackfillRequest.BackfillTerms terms = backfill.terms();
    String key = key(backfill.id(), backfill.pipelineId(), terms, item.interval());
    Optional<RunRow> latest = RunRepository.lockLatest(tx, key);
    boolean underWay = latest.filter(run -> !run.status().isFinal() || run.isActive()).isPresent();
    // Before a retry, someone may have mended the interval by hand.
    boolean maySkip = terms.reprocess().isEmpty() || item.retried();
    Optional<PrunedRun> pruned = PrunedRun.find(tx, key).filter(unused -> maySkip);
    if (pruned.isPresent()) {
      assign(item, Optional.empty(), true);
      found(item, pruned.get().runId());
      return Optional.empty();
    }
    boolean done = maySkip && latest.filter(run -> isDone(tx, run)).isPresent();
    RunRow run =
        underWay || done
            ? latest.orElseThrow()
            : new NewRun(
                    tx,
                    DefinitionRepository.get(tx, backfill.definitionDigest()),
                    backfill.folder(),
                    Optional.of(item.interval()),
                    terms.parameters())
                .in(backfill.id(), backfill.requestedBy(), backfill.terms().triggerDownstream())
                .open(key, latest, Reason.BACKFILL, terms.reprocess().orElse(""));
    RunRepository.adopt(tx, run);
    assign(item, Optional.of(run.runId()), done && !item.retried());
    if (underWay || done) {
      found(item, run.runId());
    }
    return Optional.of(run);
  }

  private void assign(Item item, Optional<String> runId, boolean skipped) {
    tx.update(ASSIGN)
        .bind("runId", runId)
        .bind("skipped", skipped)
        .bind("id", backfill.id())
        .bind("start", EpochMicros.of(item.interval().start()))
        .execute();
  }

  private void found(Item item, String runId) {
    AuditTrail.change(tx, "backfill.found", backfill.id(), "run " + runId + " for " + item.interval());
  }

  private static Optional<DispatchStore.RunOffer> nothing(boolean more) {
    return Optional.of(new DispatchStore.RunOffer(Optional.empty(), more));
  }
}
