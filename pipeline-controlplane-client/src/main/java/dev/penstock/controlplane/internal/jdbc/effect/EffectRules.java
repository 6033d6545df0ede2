package dev.penstock.controlplane.internal.jdbc.effect;

import dev.penstock.runtime.internal.protocol.EffectLedger.EffectStart;
import dev.penstock.runtime.store.Effect;

/** Decides from an effect's last known state whether it may start, and what may be recorded. */
final class EffectRules {
  private EffectRules() {}

  /** Decides for an effect in a job. One that another try started may have landed. */
  static EffectStart start(Effect.State before) {
    return switch (before) {
      case NOT_LANDED -> EffectStart.GO;
      case LANDED -> EffectStart.LANDED;
      case RUNNING, UNKNOWN -> EffectStart.UNKNOWN;
    };
  }

  /** Decides for an {@code after_publish} command, which another worker may be running now. */
  static EffectStart startDelivery(Effect.State before, boolean idempotent) {
    return switch (before) {
      case NOT_LANDED, LANDED -> start(before);
      case UNKNOWN -> idempotent ? EffectStart.GO : EffectStart.UNKNOWN;
      case RUNNING -> EffectStart.REFUSED;
    };
  }

  /** A late report may show that an effect landed after all, but never makes it less certain. */
  static boolean mayRecord(Effect.State known, Effect.State reported) {
    return switch (known) {
      case LANDED -> false;
      case NOT_LANDED -> reported == Effect.State.LANDED;
      case RUNNING, UNKNOWN -> reported != known;
    };
  }
}
