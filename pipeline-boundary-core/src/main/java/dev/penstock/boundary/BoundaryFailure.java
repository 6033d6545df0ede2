package dev.penstock.boundary;

import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call through a boundary has failed for good. Its message and its printed stack are safe to log:
 * the cause is a redacted stand-in, and the real one is in {@link #original()}.
 */
public final class BoundaryFailure extends JobFailure {
  private final boolean retryable;
  private final int tries;

  // It is transient, since Spark serialises the exceptions of tasks and would carry the raw text
  // along.
  private final transient @Nullable Throwable original;

  BoundaryFailure(
      FailureClass failureClass,
      boolean retryable,
      String message,
      int tries,
      @Nullable Throwable standIn,
      @Nullable Throwable original) {
    super(failureClass, message, standIn);
    this.retryable = retryable;
    this.tries = tries;
    this.original = original;
  }

  /** Also true of an idempotent write that got no answer, though its outcome is unknown. */
  @Override
  public boolean isRetryable() {
    return retryable;
  }

  /** How often the call was tried; 0 if it never started. */
  public int tries() {
    return tries;
  }

  /** What the last try threw. It may quote secrets and data, so inspect it and do not log it. */
  public Optional<Throwable> original() {
    return Optional.ofNullable(original);
  }

  BoundaryFailure asUnknown(String message) {
    return new BoundaryFailure(OUTCOME_UNKNOWN, false, message, tries, getCause(), original);
  }
}
