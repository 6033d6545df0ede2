package dev.penstock.runtime.spi;

import dev.penstock.runtime.FailureClass;
import java.util.Optional;

/**
 * Says what kind of failure an exception is. Those given to a boundary are asked first, then those
 * on the classpath, then Penstock's own. It is called from any thread; one that throws is skipped.
 *
 * <p>You implement it, so it gains only default methods.
 */
@FunctionalInterface
public interface FailureClassifier {
  /**
   * Judges one exception, and is called again for each of its causes. Answer with a retryable class
   * only if nothing was changed.
   *
   * @return empty if the exception is not one that this classifier knows
   */
  Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances);

  /** How far a call had come. Later versions may add values. */
  enum Phase {
    /** Nothing was sent. */
    CONNECT,
    /** Nothing sent so far can last: a read, or a transaction that is still open. */
    EXECUTE,
    /** A change may have been made for good. Also used where the phase is not known. */
    COMMIT
  }

  /** What an exception does not tell. Immutable. */
  final class Circumstances {
    private final Phase phase;
    private final boolean stopRequested;

    private Circumstances(Phase phase, boolean stopRequested) {
      this.phase = phase;
      this.stopRequested = stopRequested;
    }

    /** Makes one, as a classifier's test does. */
    public static Circumstances of(Phase phase, boolean stopRequested) {
      return new Circumstances(phase, stopRequested);
    }

    public Phase phase() {
      return phase;
    }

    /** Whether the run was told to stop, or the thread was interrupted. */
    public boolean isStopRequested() {
      return stopRequested;
    }

    /** The class of a call that got no answer. */
    public FailureClass lostContact() {
      return unlessCommitting(FailureClass.TRANSIENT);
    }

    /** The class of a call that was cut short, and so has no proof that a commit failed. */
    public FailureClass unlessCommitting(FailureClass otherwise) {
      return phase == Phase.COMMIT ? FailureClass.OUTCOME_UNKNOWN : otherwise;
    }
  }
}
