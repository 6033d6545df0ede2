package dev.penstock.runtime;

/** How a launch ended, named by what the caller does next. Later versions may add values. */
public enum ExitCode {
  /** Succeeded, already done, or superseded by newer output. */
  OK(0),
  /** Failed; trying again will not help. */
  FAILED(1),
  /** A wrong call, definition or contract, or a refusal by policy. */
  INVALID(2),
  /** Blocked by the gate, or rejected. */
  BLOCKED(3),
  /** Another worker owns the run. */
  BUSY(4),
  /** Cancelled. */
  CANCELLED(5),
  /** Waiting for inputs, or for an approval. */
  WAITING(6),
  /** Failed; trying again may help. */
  RETRYABLE(75);

  private final int value;

  ExitCode(int value) {
    this.value = value;
  }

  /** The status that the process exits with. */
  public int value() {
    return value;
  }
}
