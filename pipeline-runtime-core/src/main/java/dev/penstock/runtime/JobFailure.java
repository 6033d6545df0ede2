package dev.penstock.runtime;

import org.jspecify.annotations.Nullable;

/**
 * Thrown by a job that knows what went wrong. A retryable class leaves the run ready for another
 * attempt; any other fails it. The message is stored, so keep cell values out of it.
 */
public class JobFailure extends RuntimeException {
  private final FailureClass failureClass;

  public JobFailure(FailureClass failureClass, String message) {
    this(failureClass, message, null);
  }

  public JobFailure(FailureClass failureClass, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.failureClass = failureClass;
  }

  public FailureClass failureClass() {
    return failureClass;
  }
}
