package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.Interval;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The times in which the events of some rows happened, to the minute. One late row among current
 * ones is a span of its own, so the time between them does not count as changed.
 *
 * @param spans in ascending order, with gaps between them
 */
public record EventSpans(List<MinuteSpan> spans) {
  public static final EventSpans NONE = new EventSpans(List.of());

  /** Beyond this many, the spans with the smallest gaps are joined, which only overstates them. */
  static final int MAX_SPANS = 200;

  private static final long MINUTE_MILLIS = 60_000;

  /** These keep every span within the times that the store can hold. */
  private static final long FIRST_MINUTE =
      Instant.parse("0000-01-01T00:00:00Z").getEpochSecond() / 60;

  private static final long LAST_MINUTE =
      Instant.parse("9999-12-31T00:00:00Z").getEpochSecond() / 60;

  /** The minutes since 1970 from {@code first} to {@code last}, both included. */
  public record MinuteSpan(long first, long last) {
    public MinuteSpan {
      first = Math.max(FIRST_MINUTE, Math.min(first, LAST_MINUTE));
      last = Math.max(first, Math.min(last, LAST_MINUTE));
    }

    public Interval toInterval() {
      return new Interval(Instant.ofEpochSecond(first * 60), Instant.ofEpochSecond(last * 60 + 60));
    }
  }

  /** Gathers the event times of a step's rows. It is not thread-safe. */
  public static final class SpanCollector {
    private static final int MAX_LOOSE = 20_000;

    private final Set<Long> minutes = new HashSet<>();
    private EventSpans gathered = NONE;
    private long previous = Long.MIN_VALUE;

    public void add(long epochMillis) {
      long minute = Math.floorDiv(epochMillis, MINUTE_MILLIS);
      if (minute != previous && minutes.add(minute) && minutes.size() > MAX_LOOSE) {
        gathered = spans();
        minutes.clear();
      }
      previous = minute;
    }

    public EventSpans spans() {
      return gathered.plus(
          new EventSpans(minutes.stream().map(it -> new MinuteSpan(it, it)).toList()));
    }
  }

  /** Takes spans in any order, which may overlap. */
  public EventSpans {
    List<MinuteSpan> sorted =
        spans.stream().sorted(Comparator.comparingLong(MinuteSpan::first)).toList();
    List<MinuteSpan> apart = joined(sorted, 1);
    spans = apart.size() <= MAX_SPANS ? apart : joined(apart, widestGapToClose(apart));
  }

  public EventSpans plus(EventSpans other) {
    return new EventSpans(Stream.concat(spans.stream(), other.spans.stream()).toList());
  }

  public boolean overlaps(Interval interval) {
    return spans.stream()
        .map(MinuteSpan::toInterval)
        .anyMatch(
            span -> span.start().isBefore(interval.end()) && interval.start().isBefore(span.end()));
  }

  /** From the start of the first span to the end of the last; empty if there were no rows. */
  public Optional<Interval> bounds() {
    return spans.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new MinuteSpan(spans.get(0).first(), spans.get(spans.size() - 1).last()).toInterval());
  }

  private static long widestGapToClose(List<MinuteSpan> apart) {
    return IntStream.range(1, apart.size())
        .mapToLong(i -> apart.get(i).first() - apart.get(i - 1).last())
        .sorted()
        .skip(apart.size() - MAX_SPANS - 1L)
        .findFirst()
        .orElseThrow();
  }

  private static List<MinuteSpan> joined(List<MinuteSpan> sorted, long widestGap) {
    Deque<MinuteSpan> joined = new ArrayDeque<>();
    for (MinuteSpan next : sorted) {
      MinuteSpan span = next;
      if (!joined.isEmpty() && next.first() - joined.getLast().last() <= widestGap) {
        MinuteSpan before = joined.removeLast();
        span = new MinuteSpan(before.first(), Math.max(before.last(), next.last()));
      }
      joined.add(span);
    }
    return List.copyOf(joined);
  }
}
