package dev.penstock.boundary;

import dev.penstock.runtime.spi.FailureClassifier.Phase;
import org.jspecify.annotations.Nullable;

/** How far one try has come. An adapter moves it on; for other calls it is the worst case. */
final class Progress {
  private static final ThreadLocal<@Nullable Progress> WRITING = new ThreadLocal<>();

  private Phase phase;
  private boolean partlyStored;

  Progress(Phase phase) {
    this.phase = phase;
  }

  Phase phase() {
    return phase;
  }

  void enter(Phase next) {
    phase = next;
  }

  /** From now on, no failure of this try shows that nothing was changed. */
  void markPartlyStored() {
    partlyStored = true;
  }

  boolean isPartlyStored() {
    return partlyStored;
  }

  /** Makes a try at a write, which the writes nested in it can then find. */
  <T extends @Nullable Object> T asWrite(Call.Step<T> step) throws Exception {
    Progress enclosing = WRITING.get();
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
    Progress enclosing = WRITING.get();
    if (enclosing == null) {
      WRITING.remove();
    } else {
      enclosing.markPartlyStored();
    }
  }
}
