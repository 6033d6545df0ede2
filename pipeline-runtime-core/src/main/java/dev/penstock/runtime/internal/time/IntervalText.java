package dev.penstock.runtime.internal.time;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.definition.Grain;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.stream.Stream;

/** Names an interval for people. */
public final class IntervalText {
  private IntervalText() {}

  /** The day or days that the interval covers in that zone, or else its times. */
  public static String of(Interval interval, ZoneId zone) {
    PartitionTimeline days = new PartitionTimeline(Grain.DAY, zone);
    if (!Stream.of(interval.start(), interval.end()).allMatch(t -> days.floor(t).equals(t))) {
      return interval.start() + " to " + interval.end();
    }
    LocalDate first = LocalDate.ofInstant(interval.start(), zone);
    LocalDate last = LocalDate.ofInstant(interval.end().minusNanos(1), zone);
    return last.equals(first) ? last.toString() : first + " to " + last;
  }
}
