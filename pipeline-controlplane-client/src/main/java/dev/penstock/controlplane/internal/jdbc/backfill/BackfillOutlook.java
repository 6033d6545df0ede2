package dev.penstock.controlplane.internal.jdbc.backfill;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.pause.PauseRepository;
import dev.penstock.controlplane.internal.jdbc.pool.PoolPlaces;
import dev.penstock.runtime.internal.model.governance.StoredBackfill;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Backfill;
import java.util.Optional;

/** Tells what keeps a backfill's next run from starting, and what the backfill costs. */
final class BackfillOutlook {
  private BackfillOutlook() {}

  /**
   * Adds the cost and the hold to a backfill or a plan. The id is that of the stored backfill, if
   * there is one.
   */
  static StoredBackfill addTo(StoreTx tx, StoredBackfill backfill, String id, PipelineSpec spec) {
    int unstarted = StoredBackfill.unstarted(backfill);
    boolean goesOn =
        unstarted > 0
            && backfill.status() != Backfill.Status.CANCELLED
            && backfill.status() != Backfill.Status.REJECTED;
    BackfillBudget budget = BackfillBudget.read(tx, id, spec, backfill.terms().budget());
    return backfill.with(
        budget.describe(unstarted, goesOn && budget.isSpent()),
        goesOn ? hold(tx, spec) : Optional.empty());
  }

  /** Words the pause or the full pool that a further run of a backfill would have to wait for. */
  private static Optional<String> hold(StoreTx tx, PipelineSpec spec) {
    return PauseRepository.find(tx, spec.pipelineId())
        .map(pause -> StartHolds.pause(pause.pausedBy(), pause.reason()))
        .or(
            () ->
                PoolPlaces.of(tx, spec)
                    .filter(pool -> !pool.hasRoomForBackfill())
                    .map(PoolPlaces::waitingText));
  }
}
