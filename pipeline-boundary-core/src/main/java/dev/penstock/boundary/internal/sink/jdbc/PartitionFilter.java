package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/**
 * The condition that picks one slot's rows. Its bounds are dates and times of our own making, so
 * they can stand in the SQL, where the planner can prune partitions by them.
 */
final class PartitionFilter {
  private PartitionFilter() {}

  static String of(TargetTable target, List<TargetTable.TableColumn> columns, AssetSlot slot)
      throws SinkException {
    if (slot.partition().isEmpty()) {
      return "TRUE";
    }
    Partition partition = slot.partition().get();
    Destination destination = target.destination();
    Interval interval = destination.interval(partition).orElseThrow();
    TargetTable.TableColumn column = target.column(columns, partition.key());
    boolean hourly = destination.grain() == Grain.HOUR;
    Function<Instant, Object> bound;
    if (column.type().equals("timestamp with time zone")) {
      bound = instant -> instant;
    } else if (column.type().equals("timestamp without time zone")) {
      // Local hours repeat when clocks go back, so hours are taken in UTC, as they are named.
      bound =
          instant -> LocalDateTime.ofInstant(instant, hourly ? ZoneOffset.UTC : destination.zone());
    } else if (column.type().equals("date") && !hourly) {
      bound = instant -> LocalDate.ofInstant(instant, destination.zone());
    } else if (Set.of("text", "character varying", "character").contains(column.type())) {
      return "%s = '%s'".formatted(column.quoted(), partition.value());
    } else {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "its column '%s' is of type %s, which cannot hold %ss in %s. Use a date, a timestamp or text"
              .formatted(
                  column.name(),
                  column.type(),
                  destination.grain().name().toLowerCase(Locale.ROOT),
                  destination.zone().equals(ZoneOffset.UTC) ? "UTC" : destination.zone()));
    }
    return "%1$s >= '%2$s' AND %1$s < '%3$s'"
        .formatted(column.quoted(), bound.apply(interval.start()), bound.apply(interval.end()));
  }
}
