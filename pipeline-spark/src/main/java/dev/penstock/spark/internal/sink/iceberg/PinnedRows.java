package dev.penstock.spark.internal.sink.iceberg;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Destination;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.spark.internal.frame.FrameLocation;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergAvailability;
import java.io.IOException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** An input that is an Iceberg table: its pinned slots, in the one snapshot that the run pinned. */
public record PinnedRows(Destination destination, List<InputAsset> pins) implements FrameLocation {
  @Override
  public Dataset<Row> read(SparkSession spark) {
    return read(spark, reader -> reader);
  }

  public Dataset<Row> read(SparkSession spark, UnaryOperator<DataFrameReader> settings) {
    try {
      IcebergAvailability.require(destination);
    } catch (SinkException e) {
      throw cannot("read", destination, e);
    }
    String table = destination.location() + ".";
    String snapshot = pins.get(0).storageRef();
    if (!pins.stream().allMatch(pin -> pin.storageRef().startsWith(table + "tag_"))) {
      throw PipelineException.invalid(
          "Cannot read %s: some of its partitions date from when its job wrote it by itself, and are in no pinned snapshot. Reprocess them."
              .formatted(destination.asset()));
    }
    List<AssetSlot> slots = pins.stream().map(AssetSlot::of).toList();
    return new SnapshotRows(destination, snapshot.substring(table.length()), slots)
        .read(spark, settings);
  }

  public static JobFailure cannot(String action, Destination destination, IOException e) {
    return new JobFailure(
        e instanceof SinkException known ? known.failureClass() : FailureClass.TRANSIENT,
        "Cannot %s %s in %s: %s."
            .formatted(action, destination.asset(), destination.place(), e.getMessage()),
        e);
  }
}
