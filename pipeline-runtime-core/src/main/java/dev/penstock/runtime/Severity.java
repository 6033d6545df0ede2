package dev.penstock.runtime;

/** What a rule that does not pass does to a publication. Later versions may add values. */
public enum Severity {
  /** Blocks it. */
  ERROR,
  /** Lets it through as degraded. */
  WARNING,
  /** Is recorded, and nothing more. */
  INFO
}
