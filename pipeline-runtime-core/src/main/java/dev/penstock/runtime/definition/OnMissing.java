package dev.penstock.runtime.definition;

/**
 * What a run does when a partition that it reads is not published. Later versions may add values.
 */
public enum OnMissing {
  /** Stays WAITING until a later launch finds it. */
  WAIT,
  FAIL,
  /** Runs with the partitions that there are. */
  SKIP
}
