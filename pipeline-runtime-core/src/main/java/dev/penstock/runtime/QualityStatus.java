package dev.penstock.runtime;

/** What the checks found, from best to worst. Later versions may add values. */
public enum QualityStatus {
  /** There was no contract, and the job emitted no result. */
  UNCHECKED,
  PASSED,
  /** A rule of severity warning did not pass. */
  DEGRADED,
  /** A rule of severity error did not pass. */
  FAILED
}
