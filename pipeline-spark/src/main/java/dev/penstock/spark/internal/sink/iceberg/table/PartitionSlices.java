package dev.penstock.spark.internal.sink.iceberg.table;

import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** Says which rows and which files of a table belong to which slots. */
public final class PartitionSlices {
  private final PartitionColumn key;
  private final Map<Map.Entry<Integer, AssetSlot>, Evaluator> evaluators = new HashMap<>();

  private PartitionSlices(PartitionColumn key) {
    this.key = key;
  }

  public static PartitionSlices of(Destination destination, Schema table) throws SinkException {
    return new PartitionSlices(PartitionColumn.of(destination, table));
  }

  /**
   * Fails if one of the table's partitions could hold rows of two slots, since files are replaced
   * whole.
   */
  public void requireApart(PartitionSpec spec, List<AssetSlot> slots) throws SinkException {
    if (spec.getFieldsBySourceId(key.field().fieldId()).stream()
        .noneMatch(field -> keepsApart(field, slots))) {
      throw IcebergFailures.unfit(
          "its partitioning would put rows of several of the pipeline's partitions in one file. Partition it by %s%s"
              .formatted(
                  key.field().name(),
                  key.field().type() instanceof Types.TimestampType
                      ? ": by its hours, or its days where those start at midnight UTC"
                      : ""));
    }
  }

  public Expression filter(List<AssetSlot> slots) {
    String name = key.field().name();
    if (key.isText()) {
      return Expressions.in(name, PartitionColumn.values(slots));
    }
    return PartitionColumn.any(
        key.spans(slots).stream()
            .map(
                span ->
                    Expressions.and(
                        Expressions.greaterThanOrEqual(name, stored(span.from(), 0)),
                        Expressions.lessThan(name, stored(span.until(), 0))))
            .toList(),
        Expressions::or);
  }

  /** The slot that all of a file's rows are in, going by the file's partition. */
  public Optional<AssetSlot> holder(PartitionSpec spec, DataFile file, List<AssetSlot> slots) {
    return slots.stream().filter(slot -> evaluator(spec, slot).eval(file.partition())).findFirst();
  }

  private Evaluator evaluator(PartitionSpec spec, AssetSlot slot) {
    return evaluators.computeIfAbsent(
        Map.entry(spec.specId(), slot),
        unused ->
            new Evaluator(
                spec.partitionType(), Projections.strict(spec).project(filter(List.of(slot)))));
  }

  @SuppressWarnings("unchecked") // A transform takes the stored form of its column's type.
  private boolean keepsApart(PartitionField field, List<AssetSlot> slots) {
    if (key.isText() || !field.transform().preservesOrder()) {
      return field.transform().isIdentity();
    }
    var partition = (Function<Object, Object>) field.transform().bind(key.field().type());
    return slots.stream()
        .flatMap(slot -> key.spans(List.of(slot)).stream())
        .flatMap(span -> Stream.of(span.from(), span.until()))
        .noneMatch(
            edge -> partition.apply(stored(edge, 0)).equals(partition.apply(stored(edge, -1))));
  }

  /** A day or a time as Iceberg counts it, moved by some of its units. */
  private static Object stored(Object cell, int shift) {
    if (cell instanceof LocalDate day) {
      return DateTimeUtil.daysFromDate(day) + shift;
    }
    return shift
        + (cell instanceof Instant time
            ? DateTimeUtil.microsFromInstant(time)
            : DateTimeUtil.microsFromTimestamp((LocalDateTime) cell));
  }
}
