package dev.penstock.runtime.internal.attempt;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.store.Effect;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link RunEffects} of one attempt. */
final class DefaultRunEffects implements RunEffects {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int MAX_NAME = 200;

  private final ClaimedAttempt claim;
  private final EffectLedger store;
  private final Map<String, String> heldTokens = new ConcurrentHashMap<>();

  DefaultRunEffects(ClaimedAttempt claim, EffectLedger store) {
    this.claim = claim;
    this.store = store;
  }

  @Override
  public String id() {
    return claim.launched().ledgerId();
  }

  @Override
  public State begin(String name) {
    if (NameRules.requireText("effect name", name).length() > MAX_NAME
        || name.equals(EffectLedger.AFTER_PUBLISH)) {
      throw PipelineException.invalid(
          "Cannot use that effect name: it must have at most %s characters, and not be %s."
              .formatted(MAX_NAME, EffectLedger.AFTER_PUBLISH));
    }
    String token = UniqueIds.next();
    if (heldTokens.putIfAbsent(name, token) != null) {
      throw PipelineException.invalid(
          "Cannot start the effect '"
              + name
              + "': this attempt is already carrying it out. Give each its own name.");
    }
    State before = State.LANDED;
    try {
      before =
          switch (StoreRetry.repeat(PATIENCE, () -> store.begin(claim.lease(), name, token))) {
            case GO -> State.NOT_LANDED;
            case LANDED -> State.LANDED;
            case UNKNOWN -> State.UNKNOWN;
            case REFUSED ->
                throw new CancellationException(
                    "Stopping, since the attempt no longer owns the run.");
          };
      return before;
    } finally {
      if (before == State.LANDED) {
        heldTokens.remove(name);
      }
    }
  }

  @Override
  public void end(String name, State outcome) {
    String token = requireNonNull(heldTokens.get(name), "The effect was not begun");
    try {
      StoreRetry.repeat(
          PATIENCE,
          () -> store.end(claim.lease(), name, token, Effect.State.valueOf(outcome.name())));
    } finally {
      heldTokens.remove(name);
    }
  }
}
