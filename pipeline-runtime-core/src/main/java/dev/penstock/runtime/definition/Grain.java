package dev.penstock.runtime.definition;

/** How much time one partition covers. Later versions may add values. */
public enum Grain {
  HOUR,
  DAY,
  /** From Monday. */
  WEEK,
  MONTH
}
