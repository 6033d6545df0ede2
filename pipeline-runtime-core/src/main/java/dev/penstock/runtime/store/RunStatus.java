package dev.penstock.runtime.store;

/**
 * Whether the job worked. {@link Publication} says whether readers may see its output. Later
 * versions may add values.
 */
public enum RunStatus {
  /** For inputs, or for an approval. */
  WAITING,
  /** For a worker: new, or after a retryable failure. */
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
