package dev.penstock.spark.internal;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Locations;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.run.RunServices;
import dev.penstock.spark.internal.files.FileInput;
import dev.penstock.spark.internal.iceberg.PinnedRows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    // A job that reports what it wrote may name another place for each partition.
    List<String> shared =
        pins.get(0).version().isPresent() && pins.get(0).partition().isPresent()
            ? run.sharedLocations(asset)
            : List.of();
    List<InputAsset> files = new ArrayList<>();
    Map<String, List<InputAsset>> datasets = new LinkedHashMap<>();
    for (InputAsset pin : pins) {
      String where = pin.storageRef();
      if (isPath(where) && !shared.contains(where)) {
        files.add(pin);
      } else {
        datasets.computeIfAbsent(where, dataset -> new ArrayList<>()).add(pin);
      }
    }
    List<Dataset<Row>> frames = new ArrayList<>();
    if (!files.isEmpty()) {
      frames.add(new FileInput(spark, asset, files).read(settings));
    }
    datasets.forEach(
        (where, some) ->
            frames.add(
                PinnedPartitions.of(
                    isPath(where)
                        ? FileInput.whole(spark, asset, where)
                            .read(reader -> settings.apply(reader.option("mergeSchema", true)))
                        : settings.apply(spark.read()).table(where),
                    some)));
    return frames.stream().reduce((a, b) -> a.unionByName(b, true)).orElseThrow();
  }

  private static boolean isPath(String location) {
    return location.startsWith("/") || Locations.isUri(location);
  }
}
