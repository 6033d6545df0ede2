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

/** The effects of a run, shared with its earlier attempts and with the runs that it retries. */
public final class RunEffects {
  /** What is known of an effect. */
  public enum State {
    NOT_LANDED,
    LANDED,
    UNKNOWN
  }

  private static final Duration RETRY_LIMIT = Duration.ofSeconds(60);
  private static final int MAX_NAME = 200;

  private final ClaimedAttempt claim;
  private final EffectLedger store;
  private final Map<String, String> heldTokens = new ConcurrentHashMap<>();

  RunEffects(ClaimedAttempt claim, EffectLedger store) {
    this.claim = claim;
    this.store = store;
  }

  /** Identifies the ledger. It is the same for every attempt and retry, and new for a reprocess. */
  public String id() {
    return claim.launched().ledgerId();
  }

  /**
   * Returns what was known of the effect before. Unless that is LANDED, the caller now holds the
   * effect and must call {@link #end}. If it is NOT_LANDED, the store has recorded it as started,
   * and the caller may carry it out.
   *
   * @throws CancellationException if the attempt no longer owns the run
   * @throws PipelineException if the name is unfit or in use, or the store stays out of reach
   */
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
          switch (StoreRetry.repeat(RETRY_LIMIT, () -> store.begin(claim.lease(), name, token))) {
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

  /** Records what became of an effect that the caller holds, or what a probe showed of it. */
  public void end(String name, State outcome) {
    String token = requireNonNull(heldTokens.get(name), "The effect was not begun");
    try {
      StoreRetry.repeat(
          RETRY_LIMIT,
          () -> store.end(claim.lease(), name, token, Effect.State.valueOf(outcome.name())));
    } finally {
      heldTokens.remove(name);
    }
  }
}
