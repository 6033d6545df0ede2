package dev.penstock.quality.internal.model;

import dev.penstock.quality.internal.value.IsoTimes;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * The time that a partition covers.
 *
 * @param zone in which the partition is named, and so in which cells without an offset are read
 */
public record PartitionSpan(Partition partition, Interval interval, ZoneId zone) {
  /** Without an {@code interval}, the partition is the one day or hour that its value names. */
  public static PartitionSpan of(Partition partition, Optional<Interval> interval, ZoneId zone) {
    String value = partition.value();
    LocalDate day = LocalDate.parse(value.substring(0, 10));
    if (!value.contains("T")) {
      Instant start = day.atStartOfDay(zone).toInstant();
      Instant end = day.plusDays(1).atStartOfDay(zone).toInstant();
      return new PartitionSpan(partition, interval.orElseGet(() -> new Interval(start, end)), zone);
    }
    int hour = Integer.parseInt(value.substring(11, 13));
    int minute = value.length() > 14 ? Integer.parseInt(value.substring(13, 15)) : 0;
    Instant start = day.atTime(hour, minute).toInstant(ZoneOffset.UTC);
    Interval oneHour = new Interval(start, start.plus(Duration.ofHours(1)));
    return new PartitionSpan(partition, interval.orElse(oneHour), ZoneOffset.UTC);
  }

  /** Whether a cell is the partition's value, or a day or a timestamp within it. */
  public boolean contains(String cell) {
    String text = cell.strip();
    return text.equals(partition.value())
        || IsoTimes.date(text).filter(this::contains).isPresent()
        || IsoTimes.timestamp(text, zone).filter(interval::contains).isPresent();
  }

  public boolean contains(LocalDate day) {
    return !partition.value().contains("T")
        && Math.abs(day.getYear()) < 10_000
        && interval.contains(day.atStartOfDay(zone).toInstant());
  }
}
