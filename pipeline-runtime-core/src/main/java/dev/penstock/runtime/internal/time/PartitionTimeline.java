package dev.penstock.runtime.internal.time;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Grain;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Time cut into partitions of one grain, in one zone. */
public record PartitionTimeline(Grain grain, ZoneId zone) {
  /** The most partitions of one asset that a run may read by interval, or write. */
  public static final int MAX_PARTITIONS = 10_000;

  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmm'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The interval of the day itself, or of the week or month in which it falls. */
  public Interval covering(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9998) {
      throw PipelineException.invalid("Cannot use the date " + date + ": check its year.");
    }
    PartitionTimeline whole = grain == Grain.HOUR ? new PartitionTimeline(Grain.DAY, zone) : this;
    if (whole.grain == Grain.DAY && startOf(date).equals(startOf(date.plusDays(1)))) {
      throw PipelineException.invalid(
          "Cannot use the date %s: clocks in %s skipped that day.".formatted(date, zone));
    }
    Instant start = startOf(whole.firstDay(date));
    return new Interval(start, whole.next(start));
  }

  /** The start of the partition that holds {@code instant}. */
  public Instant floor(Instant instant) {
    if (grain != Grain.HOUR) {
      return startOf(firstDay(dayOf(instant)));
    }
    // An hour starts when clocks show a full hour or a day starts, not when clocks jump into it.
    Instant hour = fullHour(instant);
    ZoneOffsetTransition jump = zone.getRules().previousTransition(instant.plusNanos(1));
    if (jump == null || !jump.getInstant().isAfter(hour)) {
      return hour;
    }
    Instant at = jump.getInstant();
    return startOf(dayOf(at)).equals(at) ? at : floor(at.minusNanos(1));
  }

  /** The partitions that overlap the interval, and at least the {@code last} up to its end. */
  public List<Partition> partitions(String key, Interval interval, int last) {
    List<Partition> partitions = new ArrayList<>();
    Instant end = interval.end();
    while (end.isAfter(interval.start()) || partitions.size() < last) {
      if (partitions.size() == MAX_PARTITIONS) {
        throw PipelineException.invalid(
            "Cannot cover %s in one run: that is more than %s partitions. Use shorter intervals."
                .formatted(interval, MAX_PARTITIONS));
      }
      end = floor(end.minusNanos(1));
      partitions.add(new Partition(key, label(end)));
    }
    Collections.reverse(partitions);
    return partitions;
  }

  /** The time that a partition covers, if it is one of this timeline's. */
  public Optional<Interval> interval(Partition partition) {
    String value = partition.value();
    // A partition's name has no seconds, although the offsets of some zones once had them.
    Instant start =
        floor(
            value.endsWith("Z")
                ? Instant.from(HOUR.parse(value.replaceFirst("(T\\d\\d)Z", "$100Z")))
                    .plusSeconds(59)
                : startOf(partition.date()));
    return label(start).equals(value)
        ? Optional.of(new Interval(start, next(start)))
        : Optional.empty();
  }

  /** Such as "day", for messages. */
  public String unit() {
    return grain.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return unit() + "s in " + zoneName(zone);
  }

  /** The end of the partition that starts at this time. */
  public Instant next(Instant start) {
    LocalDate day = firstDay(dayOf(start));
    return switch (grain) {
      case HOUR -> nextHour(start);
      case DAY -> startOf(day.plusDays(1));
      case WEEK -> startOf(day.plusWeeks(1));
      case MONTH -> startOf(day.plusMonths(1));
    };
  }

  private Instant nextHour(Instant after) {
    Instant hour = fullHour(after).plus(Duration.ofHours(1));
    ZoneOffsetTransition jump = zone.getRules().nextTransition(after);
    if (jump == null || jump.getInstant().isAfter(hour)) {
      return hour;
    }
    Instant at = jump.getInstant();
    return floor(at).equals(at) ? at : nextHour(at);
  }

  private Instant fullHour(Instant instant) {
    return instant.atZone(zone).toOffsetDateTime().truncatedTo(ChronoUnit.HOURS).toInstant();
  }

  // Where clocks go back over midnight, the repeated time belongs to the day that has begun.
  private LocalDate dayOf(Instant instant) {
    LocalDate day = LocalDate.ofInstant(instant, zone);
    return startOf(day.plusDays(1)).isAfter(instant) ? day : day.plusDays(1);
  }

  private LocalDate firstDay(LocalDate day) {
    return switch (grain) {
      case HOUR, DAY -> day;
      case WEEK -> day.with(DayOfWeek.MONDAY);
      case MONTH -> day.withDayOfMonth(1);
    };
  }

  private Instant startOf(LocalDate day) {
    return day.atStartOfDay(zone).toInstant();
  }

  // Minutes carry no colon, which Hadoop does not allow in a folder's name.
  private String label(Instant start) {
    return grain == Grain.HOUR
        ? HOUR.format(start).replaceFirst("00Z$", "Z")
        : firstDay(dayOf(start)).toString();
  }

  /** How many days an interval touches. */
  public long days(Interval interval) {
    return ChronoUnit.DAYS.between(dayOf(interval.start()), dayOf(interval.end().minusNanos(1)))
        + 1;
  }

  /** The zone's id, but "UTC" rather than "Z", which other languages do not take for a zone. */
  public static String zoneName(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }
}
