package dev.penstock.runtime.internal.model.cost;

/**
 * What some attempts have used together.
 *
 * @param runs how many of them were the first attempt of a run
 * @param millis their time, from each one's start to its end or its worker's last sign of life
 */
public record UsageTotal(long runs, long millis, MeasuredUsage measured) {
  public static final UsageTotal NONE = new UsageTotal(0, 0, MeasuredUsage.NONE);

  public UsageTotal plus(UsageTotal other) {
    return new UsageTotal(runs + other.runs, millis + other.millis, measured.plus(other.measured));
  }

  /** What that many runs would use, at the average of these, of which there must be some. */
  public UsageTotal forRuns(long count) {
    return new UsageTotal(
        count, MeasuredUsage.scale(millis, count, runs), measured.scaled(count, runs));
  }
}
