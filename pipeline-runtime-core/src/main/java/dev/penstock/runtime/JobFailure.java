package dev.penstock.runtime;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by a job that knows what went wrong. A retryable class leaves the run ready for another
 * attempt; any other fails it. The message is stored, so keep cell values out of it.
 */
public class JobFailure extends RuntimeException {
  private final FailureClass failureClass;
  private final @Nullable Duration retryAfter;

  /** A failure with no cause. */
  public JobFailure(FailureClass failureClass, String message) {
    this(failureClass, message, null);
  }

  /** A failure whose class is as given, whatever its cause is. */
  public JobFailure(FailureClass failureClass, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.failureClass = failureClass;
    this.retryAfter = null;
  }

  private JobFailure(String message, Duration retryAfter) {
    super(message);
    this.failureClass = FailureClass.THROTTLED;
    this.retryAfter = retryAfter;
  }

  /** For a call in a boundary, which then waits at least this long before its next try. */
  public static JobFailure throttled(String message, Duration retryAfter) {
    return new JobFailure(message, retryAfter);
  }

  public FailureClass failureClass() {
    return failureClass;
  }

  /** Whether the run is left ready for another attempt. */
  public boolean isRetryable() {
    return failureClass.isRetryable();
  }

  /** The pause that was given to {@link #throttled}. */
  public Optional<Duration> retryAfter() {
    return Optional.ofNullable(retryAfter);
  }
}
