package dev.penstock.testkit;

/** Where a canary that is data, and no secret, may end up. Later versions may add values. */
public enum MayHold {
  /** Declared outputs, and whatever else the job writes to the kit's folder and databases. */
  OUTPUTS,
  DEAD_LETTERS
}
