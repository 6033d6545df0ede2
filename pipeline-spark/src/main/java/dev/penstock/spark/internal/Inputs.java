package dev.penstock.spark.internal;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Locations;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.run.RunServices;
import dev.penstock.spark.internal.files.FileInput;
import dev.penstock.spark.internal.iceberg.PinnedRows;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Finds the way to read an input. */
public final class Inputs {
  private Inputs() {}

  public static Dataset<Row> read(
      RunServices run, SparkSession spark, String asset, UnaryOperator<DataFrameReader> settings) {
    List<InputAsset> pins = run.input(asset);
    if (pins.isEmpty()) {
      return spark.emptyDataFrame();
    }
    Optional<Layout> layout = pins.get(0).version().flatMap(pinned -> run.layoutOf(asset));
    if (layout.filter(Layout::keepsSnapshots).isPresent()) {
      return new PinnedRows(layout.get(), pins).read(spark, settings);
    }
    if (layout.filter(Layout::isInPlace).isPresent()) {
      throw PipelineException.invalid(
          "Cannot read %s with SparkAssets: it is a PostgreSQL table. Give spark.read().jdbc its URL, and the name in run.input(asset)."
              .formatted(asset));
    }
    String where = pins.get(0).storageRef();
    return where.startsWith("/") || Locations.isUri(where)
        ? new FileInput(spark, asset, pins).read(settings)
        : table(settings.apply(spark.read()), pins);
  }

  /** Of a table that its job wrote by itself, the partitions that the run is to read. */
  private static Dataset<Row> table(DataFrameReader reader, List<InputAsset> pins) {
    Dataset<Row> table = reader.table(pins.get(0).storageRef());
    return pins.get(0)
        .partition()
        .map(
            first ->
                table.where(
                    Columns.named(
                            Columns.find(table.schema(), first.key())
                                .orElseThrow(
                                    () ->
                                        PipelineException.invalid(
                                            "Cannot pick the partitions of %s: its table has no column %s. Read it with spark.table."
                                                .formatted(pins.get(0).asset(), first.key())))
                                .name())
                        .cast("string")
                        .isin(
                            pins.stream()
                                .map(pin -> pin.partition().orElseThrow().value())
                                .toArray())))
        .orElse(table);
  }
}
