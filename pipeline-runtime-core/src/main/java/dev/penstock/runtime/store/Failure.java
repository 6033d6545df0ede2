package dev.penstock.runtime.store;

import dev.penstock.runtime.FailureClass;

/** Why an attempt or a run failed. */
public interface Failure {
  FailureClass failureClass();

  /** Redacted, and at most 2,000 characters long. */
  String message();

  /** Whether launching the same request again may help. */
  boolean isRetryable();
}
