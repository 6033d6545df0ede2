package dev.penstock.runtime;

/** What kind of thing went wrong. Later versions may add values. */
public enum FailureClass {
  /** A passing fault; nothing was done. */
  TRANSIENT,
  /** The other side asked for a pause. */
  THROTTLED,
  /** A write may or may not have landed. */
  OUTCOME_UNKNOWN,
  /** The data itself is at fault, and would fail again. */
  BAD_DATA,
  /** A credential was refused, or lacks a permission. */
  AUTH,
  /** A setting or the code has to change. */
  CONFIG_OR_BUG,
  /** Someone else changed the same thing. */
  CONFLICT,
  /** Out of memory, disk or time. */
  RESOURCE_EXHAUSTED,
  /** The work was told to stop. */
  CANCELLED,
  /** No classifier knew it, or it is a class that a later version wrote. */
  UNCLASSIFIED;

  /** Whether the same work is safe to try again, and may then succeed. */
  public boolean isRetryable() {
    return this == TRANSIENT || this == THROTTLED;
  }
}
