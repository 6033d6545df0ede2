package dev.penstock.server.internal.console.figure;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.store.Asset;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.format.PageLinks;
import dev.penstock.server.internal.console.format.StatusBadge;
import dev.penstock.server.internal.console.query.PartitionMarks;
import dev.penstock.server.internal.console.query.PartitionMarks.MarkKind;
import dev.penstock.server.internal.console.query.PartitionMarks.PartitionMark;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One year of an asset's partitions, by day. A day shows the state of the week or month that it is
 * in, or the most urgent state among its hours.
 *
 * @param others the other years that the page links to
 */
public record PartitionCalendar(
    int year, Grain grain, List<CalendarDay> days, List<Integer> others) {
  private static final int LAST_YEAR = 9998;

  /**
   * One day of the calendar.
   *
   * @param marks the latest events of the day's partitions, for those that have any
   * @param opens whether it is the year's first day in its partition
   */
  public record CalendarDay(
      LocalDate date, List<Partition> partitions, List<PartitionMark> marks, boolean opens) {

    /** A day that lacks some of its hours is partial. */
    public Optional<MarkKind> kind() {
      return Stream.concat(
              marks.stream().map(PartitionMark::kind),
              Stream.of(MarkKind.PARTIAL).filter(unused -> lacksSome()))
          .max(Comparator.naturalOrder());
    }

    public String style() {
      return kind().map(PartitionCalendar::style).orElse("none");
    }

    public String face() {
      return kind()
          .map(kind -> PartitionCalendar.face(kind, date.getDayOfMonth()))
          .orElse(Integer.toString(date.getDayOfMonth()));
    }

    /** Leads to the day's latest run, or to the day's partitions if it has several or no run. */
    public String link() {
      return marks.stream()
          .filter(unused -> partitions.size() == 1)
          .flatMap(mark -> mark.runId().stream())
          .map(PageLinks::run)
          .findAny()
          .orElse("?date=" + date + "#chosen");
    }

    public String label() {
      if (marks.isEmpty()) {
        return date + ": nothing is published";
      }
      if (partitions.size() == 1) {
        PartitionMark mark = marks.get(0);
        return "%s: %s, %s"
            .formatted(date, DisplayText.of(mark.kind()), SafeText.shorten(mark.cause(), 120));
      }
      return marks.stream()
          .collect(groupingBy(PartitionMark::kind, TreeMap::new, counting()))
          .entrySet()
          .stream()
          .map(kind -> kind.getValue() + " " + kind.getKey().name().toLowerCase(Locale.ROOT))
          .collect(joining(", ", date + ": ", " of " + partitions.size() + " hours"));
    }

    private boolean lacksSome() {
      return !marks.isEmpty() && marks.size() < partitions.size();
    }
  }

  /** Builds the calendar of the requested year, or else of the year of the latest partition. */
  public static PartitionCalendar of(
      Asset asset, PartitionMarks marks, Optional<Integer> asked, Instant now) {
    PartitionTimeline timeline = new PartitionTimeline(asset.grain(), asset.timezone());
    List<Integer> ends =
        marks.ends().stream()
            .flatMap(partition -> timeline.interval(partition).stream())
            .map(interval -> interval.start().atZone(asset.timezone()).getYear())
            .toList();
    int latest =
        ends.isEmpty() ? now.atZone(asset.timezone()).getYear() : ends.get(ends.size() - 1);
    int earliest = ends.isEmpty() ? latest : ends.get(0);
    int year = asked.orElse(latest);
    if (year < 1 || year > LAST_YEAR) {
      throw PipelineException.invalid(
          "Cannot show the year " + year + ": choose one from 1 to " + LAST_YEAR + ".");
    }
    List<Integer> others =
        Stream.of(earliest, year - 1, year + 1, latest)
            .filter(other -> other != year && other >= earliest && other <= latest)
            .distinct()
            .sorted()
            .toList();
    return new PartitionCalendar(year, asset.grain(), days(asset, marks, year), others);
  }

  /** Returns a sign that repeats what the colour says, or for a healthy day its number. */
  public static String face(MarkKind kind, int day) {
    return switch (kind) {
      case FRESH, PUBLISHED -> Integer.toString(day);
      case PARTIAL -> "◐";
      case BLOCKED -> "■";
      case INVALID -> "Ø";
      case DEPRECATED -> "↓";
      case WAITING -> "…";
      case READY -> "○";
      default -> StatusBadge.of(kind).tone().sign();
    };
  }

  /** A partition whose state was not computed gets its own style, so as not to look healthy. */
  public static String style(MarkKind kind) {
    return kind == MarkKind.PUBLISHED ? "unjudged" : StatusBadge.of(kind).tone().style();
  }

  public static String name(Month month) {
    return month.getDisplayName(TextStyle.FULL, Locale.ENGLISH);
  }

  public List<CalendarDay> in(Month month) {
    return days.stream().filter(day -> day.date().getMonth() == month).toList();
  }

  /** Counts the partitions of each kind, or for an hourly asset the days. */
  public Map<MarkKind, Long> tally() {
    return days.stream()
        .filter(CalendarDay::opens)
        .flatMap(day -> day.kind().stream())
        .collect(groupingBy(kind -> kind, TreeMap::new, counting()));
  }

  /** Names the unit that {@link #tally} counts. */
  public String unit() {
    return (grain == Grain.HOUR ? Grain.DAY : grain).name().toLowerCase(Locale.ROOT);
  }

  private static List<CalendarDay> days(Asset asset, PartitionMarks marks, int year) {
    PartitionTimeline timeline = new PartitionTimeline(asset.grain(), asset.timezone());
    String key = asset.partitionKey().orElseThrow();
    LocalDate first = LocalDate.of(year, 1, 1);
    Interval whole =
        new Interval(
            first.atStartOfDay(asset.timezone()).toInstant(),
            first.plusYears(1).atStartOfDay(asset.timezone()).toInstant());
    List<Partition> all = timeline.partitions(key, whole, 0);
    Map<String, PartitionMark> found = marks.between(all.get(0), all.get(all.size() - 1));
    List<CalendarDay> days = new ArrayList<>();
    for (LocalDate date : first.datesUntil(first.plusYears(1)).toList()) {
      Instant start = date.atStartOfDay(asset.timezone()).toInstant();
      Instant end = date.plusDays(1).atStartOfDay(asset.timezone()).toInstant();
      // A day can be empty, since some time zones have skipped a whole day.
      List<Partition> partitions =
          start.equals(end) ? List.of() : timeline.partitions(key, new Interval(start, end), 0);
      days.add(
          new CalendarDay(
              date,
              partitions,
              partitions.stream()
                  .flatMap(one -> Stream.ofNullable(found.get(one.toString())))
                  .toList(),
              days.isEmpty() || !days.get(days.size() - 1).partitions().equals(partitions)));
    }
    return days;
  }
}
