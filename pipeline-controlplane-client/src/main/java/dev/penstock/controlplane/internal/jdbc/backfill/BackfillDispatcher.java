package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillItemRepository.OutstandingRun;
import dev.penstock.controlplane.internal.jdbc.backfill.BackfillItemRepository.PendingItem;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DefinitionRepository;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.pool.PoolPlaces;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.PrunedRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.controlplane.internal.jdbc.scheduling.RunDispatcher;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.model.governance.DefaultBackfillRequest;
import dev.penstock.runtime.internal.protocol.DispatchStore.RunOffer;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.runtime.store.RunStatus;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Offers a backfill's next run. The backfill's lock keeps all workers within its parallelism. */
public final class BackfillDispatcher {
  private final StoreTx tx;
  private final BackfillRow backfill;
  private final RunDispatcher dispatcher;

  public BackfillDispatcher(StoreTx tx, String id, boolean deployedOnly) {
    this.tx = tx;
    backfill = BackfillRepository.lock(tx, id);
    dispatcher = new RunDispatcher(tx, deployedOnly);
  }

  /** Whether a run has done its interval, so that only a reprocessing backfill runs it again. */
  static boolean isDone(StoreTx tx, RunRow run) {
    return run.status() == RunStatus.SUCCEEDED
        && !run.isActive()
        && !run.isRetryable()
        && !VersionRepository.anyInvalid(tx, run.runId());
  }

  /** Returns empty if the interval that it took needs no worker. The caller then steps again. */
  public Optional<RunOffer> step(Set<String> busy) {
    if (backfill.state() != Backfill.Status.OPEN) {
      return nothing(false);
    }
    List<OutstandingRun> outstanding = BackfillItemRepository.outstanding(tx, backfill.id());
    Predicate<OutstandingRun> held = each -> each.held() || busy.contains(each.runId());
    long running = outstanding.stream().filter(held).filter(OutstandingRun::unfinished).count();
    if (running >= backfill.terms().parallelism()) {
      return nothing(true);
    }
    List<OutstandingRun> free = outstanding.stream().filter(held.negate()).toList();
    Optional<OutstandingRun> begun = free.stream().filter(OutstandingRun::started).findFirst();
    if (begun.isPresent()) {
      return offer(RunRepository.lock(tx, begun.get().runId()));
    }
    long offered = outstanding.stream().filter(held).filter(each -> !each.started()).count();
    return startAnother(free.stream().findFirst(), offered, outstanding.size() > free.size());
  }

  /**
   * Offers a run that has had no attempt or has been held back, and opens one if there is none.
   *
   * @param offered how many runs workers have been offered, and have yet to start
   * @param othersAtWork whether any run is under way
   */
  private Optional<RunOffer> startAnother(
      Optional<OutstandingRun> ready, long offered, boolean othersAtWork) {
    Optional<RunRow> heldBack =
        BackfillItemRepository.firstHeldBack(tx, backfill.id(), backfill.pipelineId())
            .map(id -> RunRepository.get(tx, id));
    Optional<PendingItem> next = BackfillItemRepository.next(tx, backfill.id());
    PipelineSpec spec = DefinitionRepository.get(tx, backfill.definitionDigest());
    boolean isRetry = heldBack.filter(run -> run.attempt() > 0).isPresent();
    if ((ready.isEmpty() && heldBack.isEmpty() && next.isEmpty())
        || (!isRetry && !isWithinBudget(spec, offered))) {
      return nothing(othersAtWork);
    }
    if (ready.isPresent() && !isRetry) {
      return offer(RunRepository.lock(tx, ready.get().runId()));
    }
    // No run is opened just to wait, or a long backfill would open all of them at once.
    if (PauseRepository.find(tx, spec.pipelineId()).isPresent()) {
      return nothing(othersAtWork);
    }
    if (PoolPlaces.of(tx, spec).filter(pool -> !pool.hasRoomForBackfill()).isPresent()) {
      return nothing(true);
    }
    return heldBack.isPresent()
        ? wake(RunRepository.lock(tx, heldBack.get().runId()))
        : open(next.orElseThrow()).flatMap(this::offer);
  }

  /** Lets in a run that had found its pipeline paused, or lost the race for a place in its pool. */
  private Optional<RunOffer> wake(RunRow run) {
    if (run.status() != RunStatus.WAITING || !dispatcher.admit(run)) {
      return nothing(true);
    }
    new RunTransitions(tx, run).wake();
    return Optional.empty();
  }

  private boolean isWithinBudget(PipelineSpec spec, long offered) {
    Optional<BigDecimal> budget = backfill.terms().budget();
    return budget.isEmpty()
        || BackfillBudget.read(tx, backfill.id(), spec, budget).allowsAnother(offered);
  }

  private Optional<RunOffer> offer(RunRow run) {
    if (!dispatcher.isDue(run)) {
      return Optional.empty();
    }
    return dispatcher.isBehindAnother(run)
        ? nothing(true)
        : dispatcher.offer(run).map(offered -> new RunOffer(Optional.of(offered), true));
  }

  /** Finds or opens an item's run. Returns empty if a run that has been pruned did the interval. */
  private Optional<RunRow> open(PendingItem item) {
    DefaultBackfillRequest.BackfillTerms terms = backfill.terms();
    Interval interval = item.interval();
    String key = BackfillRules.key(backfill.id(), backfill.pipelineId(), terms, interval);
    Optional<RunRow> latest = RunRepository.lockLatest(tx, key);
    boolean underWay = latest.filter(run -> !run.status().isFinal() || run.isActive()).isPresent();
    // Before a retry, someone may have mended the interval by hand.
    boolean maySkip = terms.reprocess().isEmpty() || item.retried();
    Optional<PrunedRun> pruned = PrunedRun.find(tx, key).filter(unused -> maySkip);
    if (pruned.isPresent()) {
      BackfillItemRepository.assign(tx, backfill.id(), interval, Optional.empty(), true);
      auditFound(interval, pruned.get().runId());
      return Optional.empty();
    }
    boolean done = maySkip && latest.filter(run -> isDone(tx, run)).isPresent();
    RunRow run;
    if (underWay || done) {
      run = latest.orElseThrow();
      auditFound(interval, run.runId());
    } else {
      PipelineSpec spec = DefinitionRepository.get(tx, backfill.definitionDigest());
      run =
          new NewRun(tx, spec, backfill.folder(), Optional.of(interval), terms.parameters())
              .in(backfill.id(), backfill.requestedBy(), terms.triggerDownstream())
              .open(key, latest, Reason.BACKFILL, terms.reprocess().orElse(""));
    }
    RunRepository.adopt(tx, run);
    boolean skipped = done && !item.retried();
    BackfillItemRepository.assign(tx, backfill.id(), interval, Optional.of(run.runId()), skipped);
    return Optional.of(run);
  }

  private void auditFound(Interval interval, String runId) {
    AuditTrail.change(tx, "backfill.found", backfill.id(), "run " + runId + " for " + interval);
  }

  private static Optional<RunOffer> nothing(boolean more) {
    return Optional.of(new RunOffer(Optional.empty(), more));
  }
}
