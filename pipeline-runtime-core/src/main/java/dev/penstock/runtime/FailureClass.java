package dev.penstock.runtime;

/** What kind of thing went wrong. */
public enum FailureClass {
  /** A passing fault; nothing was done. */
  TRANSIENT,
  /** The other side asked for a pause. */
  THROTTLED,
  /** A write may or may not have landed. */
  OUTCOME_UNKNOWN,
  BAD_DATA,
  AUTH,
  CONFIG_OR_BUG,
  /** Someone else changed the same thing. */
  CONFLICT,
  /** Out of memory, disk or time. */
  RESOURCE_EXHAUSTED,
  CANCELLED,
  UNCLASSIFIED;

  /** Whether the same work is safe to try again, and may then succeed. */
  public boolean isRetryable() {
    return this == TRANSIENT || this == THROTTLED;
  }
}
