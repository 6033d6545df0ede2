package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.ControlPlane;

/** A store's public {@link ControlPlane}, together with the calls that only the runtime makes. */
public interface RuntimeStore extends ControlPlane {
  /** Casts a control plane that Penstock handed out, and refuses any other. */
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

  AlertStore alerts();

  DispatchStore dispatch();

  ApprovalStore consent();

  TokenStore tokens();

  PauseStore pauses();

  PoolStore pools();

  CostStore costs();

  StreamStore streams();
}
