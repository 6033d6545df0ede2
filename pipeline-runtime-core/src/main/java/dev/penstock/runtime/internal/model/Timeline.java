package dev.penstock.runtime.internal.model;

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
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Time cut into partitions of one grain, in one zone. */
public record Timeline(Grain grain, ZoneId zone) {
  /** The most partitions of one asset that a run may read by interval, or write. */
  public static final int MAX_PARTITIONS = 10_000;

  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmm'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** The day itself, or the week or month in which it falls. */
  public Interval covering(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9998) {
      throw PipelineException.invalid("Cannot use the date " + date + ": check its year.");
    }
    Timeline whole = grain == Grain.HOUR ? new Timeline(Grain.DAY, zone) : this;
    Instant start = whole.floor(date.atStartOfDay(zone).toInstant());
    return new Interval(start, whole.next(start));
  }

  /** The start of the partition that holds {@code instant}. */
  public Instant floor(Instant instant) {
    ZonedDateTime local = instant.atZone(zone);
    LocalDate day = local.toLocalDate();
    return switch (grain) {
      case HOUR -> local.truncatedTo(ChronoUnit.HOURS).toInstant();
      case DAY -> startOf(day);
      case WEEK -> startOf(day.with(DayOfWeek.MONDAY));
      case MONTH -> startOf(day.withDayOfMonth(1));
    };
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
    Instant start =
        value.endsWith("Z")
            ? Instant.from(HOUR.parse(value.replaceFirst("(T\\d\\d)Z", "$100Z")))
            : startOf(partition.date());
    return floor(start).equals(start) && label(start).equals(value)
        ? Optional.of(new Interval(start, next(start)))
        : Optional.empty();
  }

  /** Such as "day", for messages. */
  public String unit() {
    return grain.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return unit() + "s in " + (zone.equals(ZoneOffset.UTC) ? "UTC" : zone);
  }

  private Instant next(Instant start) {
    LocalDate day = LocalDate.ofInstant(start, zone);
    return switch (grain) {
      case HOUR -> {
        // Where clocks go back by half an hour, one local hour lasts for 90 minutes.
        Instant next = floor(start.plus(Duration.ofHours(1)));
        yield next.isAfter(start) ? next : floor(start.plus(Duration.ofMinutes(90)));
      }
      case DAY -> startOf(day.plusDays(1));
      case WEEK -> startOf(day.plusWeeks(1));
      case MONTH -> startOf(day.plusMonths(1));
    };
  }

  private Instant startOf(LocalDate day) {
    return day.atStartOfDay(zone).toInstant();
  }

  // Minutes carry no colon, which Hadoop does not allow in a folder's name.
  private String label(Instant start) {
    return grain == Grain.HOUR
        ? HOUR.format(start).replaceFirst("00Z$", "Z")
        : LocalDate.ofInstant(start, zone).toString();
  }
}
