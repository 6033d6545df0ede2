package dev.penstock.runtime.spi.sink;

import dev.penstock.runtime.FailureClass;
import java.io.IOException;

/** A sink's failure, classified, with a message that is safe to store. */
public final class SinkException extends IOException {
  private final FailureClass failureClass;

  /** The message is a clause, to follow "Cannot ...: ". */
  public SinkException(FailureClass failureClass, String message) {
    super(message);
    this.failureClass = failureClass;
  }

  /** Whether a sink has found that a failure will not pass unless someone mends its cause. */
  public static boolean isLasting(IOException e) {
    return e instanceof SinkException known && !known.failureClass.isRetryable();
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
