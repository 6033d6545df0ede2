package dev.penstock.runtime;

import java.time.Instant;

/** The time that a run covers: from {@code start}, up to but not including {@code end}. */
public record Interval(Instant start, Instant end) {
  /**
   * Refuses an empty interval.
   *
   * @throws PipelineException unless {@code start} is before {@code end}
   */
  public Interval {
    if (!start.isBefore(end)) {
      throw PipelineException.invalid(
          "Cannot use the interval from %s to %s: it is empty. Its end is exclusive and must be after its start."
              .formatted(start, end));
    }
  }

  /** True at its start, and false at its end. */
  public boolean contains(Instant instant) {
    return !instant.isBefore(start) && instant.isBefore(end);
  }

  @Override
  public String toString() {
    return "[" + start + ", " + end + ")";
  }
}
