package dev.penstock.runtime.definition;

/** How sensitive a pipeline's data is. Later versions may add values. */
public enum Classification {
  PUBLIC,
  INTERNAL,
  /** The messages of a job's exceptions, which may quote data, are not stored or logged. */
  CONFIDENTIAL,
  /** As {@link #CONFIDENTIAL}. */
  RESTRICTED
}
