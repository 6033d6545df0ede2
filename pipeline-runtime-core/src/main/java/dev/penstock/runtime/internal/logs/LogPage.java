package dev.penstock.runtime.internal.logs;

/**
 * A stretch of an attempt's log. Offsets count all that the job printed, kept or not.
 *
 * @param text has no control character but tabs and line feeds; a line marks each part left out
 * @param next the offset at which the following page starts
 * @param end the offset at which the log ends so far
 * @param closed whether its writer has finished it
 */
public record LogPage(String text, long next, long end, boolean closed) {
  /** The most bytes of a log that one page holds. */
  public static final int MAX_BYTES = 1 << 20;

  public boolean hasMore() {
    return next < end;
  }
}
