package dev.penstock.testkit.simulation;

import java.time.LocalDate;
import java.time.ZoneOffset;

/**
 * What a launch asks for. Days count from 1 July 2026, which is day 1.
 *
 * @param first 0 for a launch with no interval
 * @param key the caller's own, or empty
 */
record LaunchRequest(int first, int last, String key, boolean hasParameter) {
  static final LaunchRequest BARE = new LaunchRequest(0, 0, "", false);

  static LocalDate date(int day) {
    return LocalDate.of(2026, 6, 30).plusDays(day);
  }

  /** When a day begins, in seconds since 1970. */
  static long startOf(int day) {
    return date(day).atStartOfDay(ZoneOffset.UTC).toEpochSecond();
  }

  boolean isDated() {
    return first > 0;
  }

  /** Whether nothing tells tonight's launch from last night's. */
  boolean isAnonymous() {
    return !isDated() && key.isEmpty();
  }

  /** Whether a job with no cursor would read some of the same rows for both. */
  boolean overlaps(LaunchRequest other) {
    return key.equals(other.key)
        && hasParameter == other.hasParameter
        && !equals(BARE)
        && !other.equals(BARE)
        && (!isDated() || !other.isDated() || (first <= other.last && other.first <= last));
  }

  String flags() {
    String interval =
        first == last
            ? " --date " + date(first)
            : " --from " + date(first) + " --to " + date(last + 1);
    return (isDated() ? interval : "")
        + (key.isEmpty() ? "" : " --key " + key)
        + (hasParameter ? " --param region=eu" : "");
  }
}
