package dev.penstock.runtime.store;

/** Whether readers may see a run's output. Later versions may add values. */
public enum Publication {
  /** Nothing was submitted to the gate. */
  NONE,
  BLOCKED,
  /** It passed the gate, and a table has yet to be seen to hold it. Any launch finishes that. */
  PUBLISHING,
  PUBLISHED,
  /** Newer output was published first. */
  SUPERSEDED,
  /** It passed the gate, but its table refused it, and never will hold it. */
  VOID,
  /** Someone refused to approve it. */
  REJECTED
}
