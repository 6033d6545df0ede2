package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.store.Effect;

/** The workers' side of the effect ledger. A token, chosen by the caller, names one try. */
public interface EffectLedger {
  /** The effect of a definition's {@code after_publish}; no job may use the name. */
  String AFTER_PUBLISH = "after_publish";

  /** Starts an effect for a running attempt, unless it has been started before. */
  EffectStart begin(AttemptStore.AttemptLease lease, String name, String token);

  /**
   * Starts {@link #AFTER_PUBLISH} for a published run, and keeps others from it for a lease. A
   * repeat renews that hold.
   */
  EffectStart beginDelivery(String runId, String token);

  /**
   * Records an outcome, which only the try that started the effect may do, or the attempt that owns
   * the run. Returns whether anything changed.
   */
  boolean end(AttemptStore.AttemptLease lease, String name, String token, Effect.State outcome);

  /** Whether the caller may carry the effect out. */
  enum EffectStart {
    GO,
    LANDED,
    UNKNOWN,
    /** Someone else has the run, or the delivery. */
    REFUSED
  }
}
