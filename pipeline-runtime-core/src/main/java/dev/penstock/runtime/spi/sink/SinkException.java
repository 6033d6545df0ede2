package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.spi.FailureClassifier;
import java.io.IOException;
import java.util.Optional;

/**
 * A sink's failure, with a class that tells the runtime whether to try again. Choose a hopeless
 * class only if no later try can work, since the runtime then gives up a publication that has
 * passed its gate. Any other {@link IOException} leaves such a publication waiting.
 */
public final class SinkException extends IOException {
  private final FailureClass failureClass;

  /**
   * Makes one.
   *
   * @param message a clause that can follow "Cannot publish ASSET: ", with no full stop at its end.
   *     It is stored, so it must hold no secret and no cell; see {@link SinkMessages}
   */
  public SinkException(FailureClass failureClass, String message) {
    super(message);
    this.failureClass = failureClass;
  }

  /**
   * Asks the installed {@link FailureClassifier}s about a client library's exception and its
   * causes.
   *
   * @return empty if none of them knows it
   */
  public static Optional<FailureClass> classify(Throwable thrown, FailureClassifier.Phase phase) {
    return FailureAnalysis.classify(thrown, phase, false);
  }

  public FailureClass failureClass() {
    return failureClass;
  }

  /** Whether no later try of the same thing can work, even once a database is back or mended. */
  public boolean isHopeless() {
    return switch (failureClass) {
      case BAD_DATA, CONFIG_OR_BUG, UNCLASSIFIED -> true;
      case TRANSIENT, THROTTLED, OUTCOME_UNKNOWN, AUTH, CONFLICT, RESOURCE_EXHAUSTED, CANCELLED ->
          false;
    };
  }
}
