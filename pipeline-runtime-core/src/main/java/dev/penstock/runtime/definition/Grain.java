package dev.penstock.runtime.definition;

/** How much time one partition covers. */
public enum Grain {
  HOUR,
  DAY,
  /** From Monday. */
  WEEK,
  MONTH
}
