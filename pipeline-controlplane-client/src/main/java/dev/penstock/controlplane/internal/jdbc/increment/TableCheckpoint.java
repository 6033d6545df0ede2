package dev.penstock.controlplane.internal.jdbc.increment;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How far the increments of one table have got. It is committed in the table with their rows, and
 * the store keeps a copy.
 *
 * @param version the version that the latest increment published
 * @param state the job's own state, which holds its cursor
 * @param appended what has been appended with no cursor, least recent first
 * @param hasForgotten whether older ranges have been dropped
 */
public record TableCheckpoint(
    String version, Map<String, String> state, List<AppendedRange> appended, boolean hasForgotten) {
  public static final TableCheckpoint EMPTY = new TableCheckpoint("", Map.of(), List.of(), false);

  /** Adjoining intervals make one range, so only gaps, parameters and keys use these up. */
  private static final int MAX_RANGES = 500;

  /**
   * The time that runs have covered, in microseconds since 1970.
   *
   * @param request a digest of their parameters and their caller's key
   */
  public record AppendedRange(String request, long start, long end) {
    boolean overlaps(AppendedRange other) {
      return request.equals(other.request) && start < other.end && other.start < end;
    }

    private boolean touches(AppendedRange other) {
      return request.equals(other.request) && start <= other.end && other.start <= end;
    }
  }

  public boolean overlaps(AppendedRange range) {
    return appended.stream().anyMatch(range::overlaps);
  }

  public boolean covers(AppendedRange range) {
    return appended.stream()
        .anyMatch(own -> own.overlaps(range) && own.start <= range.start && range.end <= own.end);
  }

  public TableCheckpoint next(
      String nextVersion, Map<String, String> nextState, Optional<AppendedRange> added) {
    List<AppendedRange> ranges = new ArrayList<>(appended);
    if (added.isPresent()) {
      AppendedRange range = added.get();
      long start = range.start;
      long end = range.end;
      for (AppendedRange own : appended) {
        if (own.touches(range)) {
          start = Math.min(start, own.start);
          end = Math.max(end, own.end);
        }
      }
      ranges.removeIf(range::touches);
      ranges.add(new AppendedRange(range.request, start, end));
    }
    return new TableCheckpoint(
        nextVersion,
        new TreeMap<>(nextState),
        List.copyOf(ranges.subList(Math.max(0, ranges.size() - MAX_RANGES), ranges.size())),
        hasForgotten || ranges.size() > MAX_RANGES);
  }
}
