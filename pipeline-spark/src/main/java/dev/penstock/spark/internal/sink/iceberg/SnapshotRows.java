package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.frame.FrameLocation;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergFailures;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.MarkerProperties;
import dev.penstock.spark.internal.sink.iceberg.table.PartitionColumn;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Some slots of one snapshot of a table.
 *
 * @param selector {@code snapshot_id_N} or {@code tag_NAME}, as Spark takes it after a table's name
 */
record SnapshotRows(Destination destination, String selector, List<AssetSlot> slots)
    implements FrameLocation {
  @Override
  public Dataset<Row> read(SparkSession spark) {
    return read(spark, reader -> reader);
  }

  Dataset<Row> read(SparkSession spark, UnaryOperator<DataFrameReader> settings) {
    Optional<PartitionColumn> key;
    try {
      key = IcebergCatalogs.on(Optional.of(spark), destination, this::key);
    } catch (IOException e) {
      throw PinnedRows.cannot("read", destination, e);
    }
    Dataset<Row> rows =
        settings
            .apply(spark.read())
            .table(IcebergCatalogs.quoted(destination.location() + "." + selector));
    return key.map(column -> rows.where(within(column))).orElse(rows);
  }

  private Optional<PartitionColumn> key(IcebergTarget target) throws SinkException {
    if (selector.startsWith("tag_") && target.current().ref(selector.substring(4)) == null) {
      throw IcebergFailures.unfit(
          "it lacks the tag %s, which the run pinned. Check the catalog, or publish the table again and start a new run"
              .formatted(selector.substring(4)));
    }
    if (selector.startsWith("tag_")) {
      requireHeld(MarkerProperties.of(target));
    }
    return destination.partitionKey().isEmpty()
        ? Optional.empty()
        : Optional.of(PartitionColumn.of(destination, target.current().schema()));
  }

  /**
   * Fails if the table has lost a pinned slot. The launch checks that too, but cannot if the job
   * sets the catalog up after it has started.
   */
  private void requireHeld(MarkerProperties markerProperties) throws SinkException {
    Set<AssetSlot> held = new HashSet<>(markerProperties.markers(slots).keySet());
    held.removeAll(markerProperties.undone());
    List<AssetSlot> lost = slots.stream().filter(slot -> !held.contains(slot)).toList();
    if (!lost.isEmpty()) {
      throw new SinkException(
          FailureClass.CONFLICT,
          "the table was made again or rolled back, and lacks what was published of %s. Build that again with --reprocess"
              .formatted(AssetSlot.range(lost)));
    }
  }

  /**
   * The condition for the slots' rows. It uses plain comparisons, by which Iceberg can skip the
   * files of other slots.
   */
  private Column within(PartitionColumn key) {
    Column column = SparkColumns.named(key.field().name());
    return key.isText()
        ? column.isin(PartitionColumn.values(slots).toArray())
        : PartitionColumn.any(
            key.spans(slots).stream()
                .map(span -> column.geq(span.from()).and(column.lt(span.until())))
                .toList(),
            Column::or);
  }
}
