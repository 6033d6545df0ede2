package dev.penstock.runtime;

/** What became of one rule. Later versions may add values. */
public enum CheckOutcome {
  PASSED,
  FAILED,
  /** The rule could not be evaluated. The gate treats this as a failure. */
  ERROR
}
