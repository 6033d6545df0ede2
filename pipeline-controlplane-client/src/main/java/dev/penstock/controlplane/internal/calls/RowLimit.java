package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.PipelineException;

/** Checks the number of rows that a caller asks for in one list. */
public final class RowLimit {
  private static final int MAX = 10_000;

  private RowLimit() {}

  public static int checked(int limit) {
    if (limit < 1 || limit > MAX) {
      throw PipelineException.invalid("Cannot list " + limit + " rows: ask for 1 to 10,000.");
    }
    return limit;
  }
}
