package dev.penstock.runtime.internal.model.run;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Failure;

public record StoredFailure(FailureClass failureClass, String message, boolean isRetryable)
    implements Failure {
  public StoredFailure {
    message = SafeText.shorten(message, 2_000);
  }

  /** A failure that is retryable if its class is. */
  public static StoredFailure of(FailureClass failureClass, String message) {
    return new StoredFailure(failureClass, message, failureClass.isRetryable());
  }
}
