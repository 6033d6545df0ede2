package dev.penstock.quality.internal.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The tallies of one output, or of the dead letters, over the trailing window. Times are
 * milliseconds on the clock of {@link WindowGate}.
 *
 * @param digest of the rules that the tallies belong to
 * @param since from when the stream has run without a break
 * @param restarted the rules whose tallies start later than that, and when
 * @param cleanRows for a rule that was broken before the window, how many rows lie between its last
 *     violation and the window
 */
record TrailingWindow(
    String digest,
    long since,
    Map<String, Long> restarted,
    Map<String, Long> cleanRows,
    List<TimeBucket> buckets) {
  /** The window is cut into this many buckets, so it may be too long by one of them. */
  static final int BUCKETS = 20;

  /** The steps from {@code first} to {@code last}. A rule that found nothing has no tally. */
  record TimeBucket(long first, long last, long rows, Map<String, WindowTally> tallies) {}

  static TrailingWindow empty(String digest, long now) {
    return new TrailingWindow(digest, now, Map.of(), Map.of(), List.of());
  }

  long rows() {
    return buckets.stream().mapToLong(TimeBucket::rows).sum();
  }

  WindowTally tally(String rule) {
    return buckets.stream()
        .map(bucket -> bucket.tallies().getOrDefault(rule, WindowTally.NONE))
        .reduce(WindowTally.NONE, WindowTally::plus);
  }

  /** Whether a rule has tallies of all that happened after {@code start}. */
  boolean covers(String rule, long start) {
    return Math.max(since, restarted.getOrDefault(rule, since)) <= start;
  }

  /**
   * Drops the buckets that ended by {@code start}.
   *
   * @param shares the rules on a percentage, which may have to look further back
   */
  TrailingWindow after(long start, Set<String> shares) {
    Map<String, Long> clean = new TreeMap<>(cleanRows);
    List<TimeBucket> kept = new ArrayList<>();
    for (TimeBucket bucket : buckets) {
      if (bucket.last() > start) {
        kept.add(bucket);
        continue;
      }
      clean.replaceAll((rule, rows) -> rows + bucket.rows());
      // A bucket does not know where its violations are, so they count as evenly spread.
      bucket
          .tallies()
          .forEach(
              (rule, tally) -> {
                if (shares.contains(rule)) {
                  clean.put(rule, Math.max(0, bucket.rows() - 1) / tally.count());
                }
              });
    }
    return new TrailingWindow(digest, since, restarted, clean, kept);
  }

  TrailingWindow adding(long now, long length, long rows, Map<String, WindowTally> tallies) {
    Map<String, WindowTally> found = new TreeMap<>(tallies);
    found.values().removeIf(WindowTally::isEmpty);
    if (rows == 0 && found.isEmpty()) {
      return this;
    }
    List<TimeBucket> all = new ArrayList<>(buckets);
    TimeBucket open = new TimeBucket(now, now, 0, Map.of());
    if (!all.isEmpty() && now - all.get(all.size() - 1).first() < length / BUCKETS) {
      open = all.remove(all.size() - 1);
    }
    open.tallies().forEach((rule, tally) -> found.merge(rule, tally, WindowTally::plus));
    all.add(new TimeBucket(open.first(), now, open.rows() + rows, found));
    return new TrailingWindow(digest, since, restarted, cleanRows, all);
  }

  /** Notes that the stream was not running until now. */
  TrailingWindow resumed(long now) {
    return new TrailingWindow(digest, now, Map.of(), cleanRows, buckets);
  }

  /** Drops the tallies of some rules, which then start again from now. */
  TrailingWindow without(Set<String> rules, long now) {
    Map<String, Long> starts = new TreeMap<>(restarted);
    rules.forEach(rule -> starts.put(rule, now));
    List<TimeBucket> rest = new ArrayList<>();
    for (TimeBucket bucket : buckets) {
      Map<String, WindowTally> tallies = new TreeMap<>(bucket.tallies());
      tallies.keySet().removeAll(rules);
      rest.add(new TimeBucket(bucket.first(), bucket.last(), bucket.rows(), tallies));
    }
    return new TrailingWindow(digest, since, starts, cleanRows, rest);
  }
}
