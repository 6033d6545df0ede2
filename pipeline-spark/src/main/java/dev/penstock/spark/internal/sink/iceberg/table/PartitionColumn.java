package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A table's partition column, and the values of it that each slot has. */
public record PartitionColumn(Types.NestedField field, Destination destination) {
  /** A range of days, local times or instants, in the column's own type. */
  public record TimeSpan(Object from, Object until) {}

  public static PartitionColumn of(Destination destination, Schema table) throws SinkException {
    PartitionColumn key =
        new PartitionColumn(
            IcebergTarget.column(table, destination.partitionKey().orElseThrow()), destination);
    if (!key.isText()
        && !(key.field.type() instanceof Types.TimestampType)
        && !(key.field.type() instanceof Types.DateType && !key.isHourly())) {
      throw IcebergFailures.unfit(
          "its column %s cannot tell the pipeline's partitions apart. Make it a %stimestamp or a string"
              .formatted(key.field.name(), key.isHourly() ? "" : "date, a "));
    }
    return key;
  }

  /** Whether the column is text, which holds a partition's value itself and so has no spans. */
  public boolean isText() {
    return field.type() instanceof Types.StringType;
  }

  public static List<String> values(List<AssetSlot> slots) {
    return slots.stream().map(slot -> slot.partition().orElseThrow().value()).toList();
  }

  public List<TimeSpan> spans(List<AssetSlot> slots) {
    List<TimeSpan> spans = new ArrayList<>();
    for (AssetSlot slot : slots.stream().sorted().toList()) {
      Interval interval = destination.interval(slot.partition().orElseThrow()).orElseThrow();
      Object from = cell(interval.start());
      if (!spans.isEmpty() && spans.get(spans.size() - 1).until().equals(from)) {
        from = spans.remove(spans.size() - 1).from();
      }
      spans.add(new TimeSpan(from, cell(interval.end())));
    }
    return spans;
  }

  /**
   * Joins conditions with OR. It halves the list, since a chain of thousands of conditions would
   * overflow the stack.
   */
  public static <T> T any(List<T> conditions, BinaryOperator<T> or) {
    int half = conditions.size() / 2;
    return half == 0
        ? conditions.get(0)
        : or.apply(
            any(conditions.subList(0, half), or),
            any(conditions.subList(half, conditions.size()), or));
  }

  private Object cell(Instant time) {
    ZoneId zone = isHourly() ? ZoneOffset.UTC : destination.zone();
    if (field.type() instanceof Types.TimestampType type) {
      return type.shouldAdjustToUTC() ? time : LocalDateTime.ofInstant(time, zone);
    }
    return LocalDate.ofInstant(time, zone);
  }

  private boolean isHourly() {
    return destination.grain() == Grain.HOUR;
  }
}
