package dev.penstock.boundary;

import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The phase that one try has reached. An adapter advances it; a call without an adapter is assumed
 * to be in its riskiest phase.
 */
final class TryProgress {
  private static final ThreadLocal<@Nullable TryProgress> WRITING = new ThreadLocal<>();

  private final TryTimer timer = new TryTimer();
  private final boolean followsUnknown;
  private Phase phase;
  private boolean partlyStored;
  private boolean whole;

  TryProgress(Phase phase, boolean followsUnknown) {
    this.phase = phase;
    this.followsUnknown = followsUnknown;
  }

  TryTimer timer() {
    return timer;
  }

  /** Whether an earlier try of this call may have reached the other system. */
  boolean followsUnknown() {
    return followsUnknown;
  }

  Phase phase() {
    return phase;
  }

  /**
   * Advances to a phase, or fails if the try's time is up, since work that was interrupted may be
   * half done.
   */
  void enter(Phase next) {
    if (timer.hasExpired()) {
      throw new CancellationException("The try's time is up.");
    }
    phase = next;
    whole = next == Phase.COMMIT;
  }

  /** Whether an adapter saw the work end in time, so that only its commit was left. */
  boolean isWhole() {
    return whole;
  }

  /**
   * Notes that the try has committed something, so that no later failure of it proves that nothing
   * changed.
   */
  void markPartlyStored() {
    partlyStored = true;
  }

  boolean isPartlyStored() {
    return partlyStored;
  }

  /** Runs a try of a write, and lets the writes that are nested in it find this progress. */
  <T extends @Nullable Object> T asWrite(BoundaryCall.CallStep<T> step) throws Exception {
    TryProgress enclosing = WRITING.get();
    WRITING.set(this);
    try {
      return step.run(this);
    } finally {
      if (enclosing == null) {
        WRITING.remove();
      } else {
        WRITING.set(enclosing);
      }
    }
  }

  /**
   * Tells the enclosing write, if there is one, that a nested write has landed, so that it cannot
   * fail as if nothing had changed.
   */
  static void landed() {
    TryProgress enclosing = WRITING.get();
    if (enclosing == null) {
      WRITING.remove();
    } else {
      enclosing.markPartlyStored();
    }
  }
}
