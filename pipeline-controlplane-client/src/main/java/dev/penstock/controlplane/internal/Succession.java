package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;

/**
 * Whether a request opens a new run after one that has failed or succeeded, and for which reason.
 */
final class Succession {
  private Succession() {}

  static Optional<Reason> after(
      Tx tx, RunRecords records, RunRow done, PipelineSpec definition, Ask ask) {
    if (ask.runId().isPresent()
        || done.isActive()
        || done.isStopped()
        || awaitsDelivery(tx, records, done)) {
      return Optional.empty();
    }
    if (ask.reprocess().isPresent()) {
      return Optional.of(Reason.REPROCESSING);
    }
    if (done.publication() == Publication.PUBLISHED
        && !definition.isIncremental()
        && Versions.anyInvalid(tx, done.runId())) {
      return Optional.of(Reason.CORRECTION);
    }
    boolean kept = done.publication() == Publication.BLOCKED && ask.keepBlocked();
    return done.isRetryable() && !kept ? Optional.of(Reason.RETRY) : Optional.empty();
  }

  /** No later run delivers an increment in its place. */
  private static boolean awaitsDelivery(Tx tx, RunRecords records, RunRow done) {
    PipelineSpec kept = records.definition(tx, done);
    return done.publication() == Publication.PUBLISHED
        && kept.isIncremental()
        && kept.afterPublish().isPresent()
        && EffectRow.lock(tx, done, EffectLedger.AFTER_PUBLISH)
            .filter(row -> row.state() == Effect.State.LANDED)
            .isEmpty();
  }
}
