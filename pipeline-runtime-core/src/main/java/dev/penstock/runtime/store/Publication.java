package dev.penstock.runtime.store;

/** Whether readers may see a run's output. */
public enum Publication {
  /** Nothing was submitted to the gate. */
  NONE,
  BLOCKED,
  PUBLISHED,
  /** Newer output was published first. */
  SUPERSEDED
}
