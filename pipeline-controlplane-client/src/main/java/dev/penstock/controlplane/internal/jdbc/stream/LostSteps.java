package dev.penstock.controlplane.internal.jdbc.stream;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Accounts for the rows of steps that a restore has taken from the store. They are still in the
 * output, so the reset that follows stands for them, or batch readers would miss them.
 */
final class LostSteps {
  private LostSteps() {}

  /**
   * Notes in a settled state's approved reset whether the sink has rows of steps that the store
   * lacks.
   */
  static StreamState note(StoreTx tx, StreamState state, Optional<StepMarker> marker) {
    Optional<StreamOrders.ResetOrder> reset = state.orders().approvedReset();
    long head = state.head().map(DecidedStep::number).orElse(0L);
    boolean ahead =
        reset.isPresent()
            && marker
                .filter(shown -> state.find(shown.version()).isEmpty())
                .filter(
                    shown ->
                        shown.step() > head || !shown.storeId().equals(StoreSchema.storeId(tx)))
                .isPresent();
    return ahead
        ? state.with(state.orders().withApprovedReset(reset.orElseThrow().withLostSteps()))
        : state;
  }

  /**
   * Widens a reset's step to all that was written since the store's last one. Some of those rows
   * may have been late, so they count as being of any time up to now.
   *
   * @param ends where that one ended in the output, if it is a topic
   */
  static StepRange cover(StoreTx tx, StepRange reset, Optional<OffsetRanges> ends) {
    EventSpans.MinuteSpan since =
        new EventSpans.MinuteSpan(Long.MIN_VALUE, minute(EpochMicros.toInstant(tx.now())));
    return new StepRange(
        reset.kind(),
        reset.firstStep(),
        reset.lastStep(),
        reset.from(),
        reset.to(),
        reset.watermark(),
        reset.read(),
        reset.letters(),
        new EventSpans(List.of(since)),
        reset.written().map(now -> now.backTo(ends)),
        reset.approvalId());
  }

  private static long minute(Instant time) {
    return Math.floorDiv(time.getEpochSecond(), 60);
  }
}
