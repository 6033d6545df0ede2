package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.ControlPlane;

/** The whole of a store: what operators use, and what only the runtime does. */
public interface RuntimeStore extends ControlPlane {
  /** Every {@link ControlPlane} that Penstock hands out is one. */
  static RuntimeStore of(ControlPlane controlPlane) {
    if (controlPlane instanceof RuntimeStore store) {
      return store;
    }
    throw PipelineException.invalid(
        "Cannot use %s as a store: get one from ControlPlane.open(), JdbcControlPlane or HttpControlPlane."
            .formatted(controlPlane.getClass().getName()));
  }

  AttemptStore workers();

  PublicationStore upkeep();

  EffectLedger ledger();

  EventOutbox outbox();

  DispatchStore dispatch();

  ApprovalStore consent();

  TokenStore tokens();
}
