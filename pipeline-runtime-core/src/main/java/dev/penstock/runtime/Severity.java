package dev.penstock.runtime;

/** What a rule that does not pass does to a publication. Later versions may add values. */
public enum Severity {
  /** The publication is blocked. */
  ERROR,
  /** The output is published as degraded. */
  WARNING,
  /** The result is recorded, and changes nothing. */
  INFO
}
