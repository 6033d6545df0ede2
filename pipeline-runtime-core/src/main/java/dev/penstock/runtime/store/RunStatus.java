package dev.penstock.runtime.store;

/**
 * Whether the job worked. {@link Publication} says whether readers may see its output. Later
 * versions may add values.
 */
public enum RunStatus {
  /** It waits for inputs, or for an approval. */
  WAITING,
  /** It waits for a worker, either as a new run or after a retryable failure. */
  READY,
  RUNNING,
  SUCCEEDED,
  FAILED,
  CANCELLED;

  /** Whether the status can no longer change. */
  public boolean isFinal() {
    return this == SUCCEEDED || this == FAILED || this == CANCELLED;
  }
}
