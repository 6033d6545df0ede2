package dev.penstock.boundary;

import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** How far one try has come. An adapter moves it on; for other calls it is the worst case. */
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

  /** A try whose time is up goes no further, since work that was interrupted may be half done. */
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

  /** From now on, no failure of this try shows that nothing was changed. */
  void markPartlyStored() {
    partlyStored = true;
  }

  boolean isPartlyStored() {
    return partlyStored;
  }

  /** Makes a try at a write, which the writes nested in it can then find. */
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

  /** Once a write has landed, the one around it cannot fail as if nothing had changed. */
  static void landed() {
    TryProgress enclosing = WRITING.get();
    if (enclosing == null) {
      WRITING.remove();
    } else {
      enclosing.markPartlyStored();
    }
  }
}
