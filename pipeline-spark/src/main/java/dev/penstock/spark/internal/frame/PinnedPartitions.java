package dev.penstock.spark.internal.frame;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/** Picks a run's partitions from a table or a folder that its job wrote by itself. */
public final class PinnedPartitions {
  private PinnedPartitions() {}

  /** The rows whose partition column holds the value of one of the pins, which share a place. */
  public static Dataset<Row> of(Dataset<Row> all, List<InputAsset> pins) {
    InputAsset first = pins.get(0);
    if (first.partition().isEmpty()) {
      return all;
    }
    String key = first.partition().get().key();
    StructField column = SparkColumns.find(all.schema(), key).orElse(null);
    if (column == null
        || !(column.dataType() instanceof DateType || column.dataType() instanceof StringType)) {
      throw PipelineException.invalid(
          "Cannot pick the partitions of %s: %s has no column %s that is a date or a string. Read it with Spark itself."
              .formatted(first.asset(), first.storageRef(), key));
    }
    return all.where(
        SparkColumns.named(column.name())
            .cast("string")
            .isin(pins.stream().map(pin -> pin.partition().orElseThrow().value()).toArray()));
  }
}
