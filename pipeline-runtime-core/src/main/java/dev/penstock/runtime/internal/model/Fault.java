package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Failure;

/** A {@link Failure}. */
public record Fault(FailureClass failureClass, String message, boolean isRetryable)
    implements Failure {
  public Fault {
    message = Plain.shorten(message, 2_000);
  }

  /** Retryable if its class is. */
  public static Fault of(FailureClass failureClass, String message) {
    return new Fault(failureClass, message, failureClass.isRetryable());
  }
}
