package dev.penstock.boundary;

import dev.penstock.runtime.spi.FailureClassifier.Phase;

/** How far one try has come. An adapter moves it on; for other calls it is the worst case. */
final class Progress {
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
}
