package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.ControlPlane;

/** The whole of a store: what operators use, and what only the runtime does. */
public interface Store extends ControlPlane {
  /** Every {@link ControlPlane} that Penstock hands out is one. */
  static Store of(ControlPlane controlPlane) {
    if (controlPlane instanceof Store store) {
      return store;
    }
    throw PipelineException.invalid(
        "Cannot use %s as a store: get one from ControlPlane.open(), JdbcControlPlane or HttpControlPlane."
            .formatted(controlPlane.getClass().getName()));
  }

  Workers workers();

  Upkeep upkeep();

  EffectLedger ledger();

  Outbox outbox();

  Dispatch dispatch();

  Consent consent();

  Tokens tokens();
}
