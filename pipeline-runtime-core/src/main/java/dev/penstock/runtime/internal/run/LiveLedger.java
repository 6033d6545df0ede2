package dev.penstock.runtime.internal.run;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.store.Effect;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link Ledger} of one attempt. */
final class LiveLedger implements Ledger {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int MAX_NAME = 200;

  private final Claim claim;
  private final EffectLedger store;
  private final Map<String, String> heldTokens = new ConcurrentHashMap<>();

  LiveLedger(Claim claim, EffectLedger store) {
    this.claim = claim;
    this.store = store;
  }

  @Override
  public String id() {
    return claim.launched().ledgerId();
  }

  @Override
  public State begin(String name) {
    if (Names.requireText("effect name", name).length() > MAX_NAME
        || name.equals(EffectLedger.AFTER_PUBLISH)) {
      throw PipelineException.invalid(
          "Cannot use that effect name: it must have at most %s characters, and not be %s."
              .formatted(MAX_NAME, EffectLedger.AFTER_PUBLISH));
    }
    String token = Ids.next();
    if (heldTokens.putIfAbsent(name, token) != null) {
      throw PipelineException.invalid(
          "Cannot start the effect '"
              + name
              + "': this attempt is already carrying it out. Give each its own name.");
    }
    State before = State.LANDED;
    try {
      before =
          switch (Patience.repeat(PATIENCE, () -> store.begin(claim.lease(), name, token))) {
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
      Patience.repeat(
          PATIENCE,
          () -> store.end(claim.lease(), name, token, Effect.State.valueOf(outcome.name())));
    } finally {
      heldTokens.remove(name);
    }
  }
}
