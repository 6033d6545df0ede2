package dev.penstock.spark.internal.files;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.spark.internal.frame.PinnedPartitions;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads the pinned folders of an input, or the location of an external one, as one frame. */
public final class FileInput {
  private final SparkSession spark;
  private final String asset;
  private final List<InputAsset> pins;
  private final Map<String, TextFileFormat> readings;

  /** The {@code readings} are those of {@link PublicationStore#readings}. */
  public FileInput(
      SparkSession spark,
      String asset,
      List<InputAsset> pins,
      Map<String, TextFileFormat> readings) {
    this.spark = spark;
    this.asset = asset;
    this.pins = pins;
    this.readings = readings;
  }

  /** Reads every row of a folder, without picking partitions. */
  public static FileInput whole(SparkSession spark, String asset, String folder) {
    return new FileInput(
        spark,
        asset,
        List.of(new PinnedInput(AssetSlot.whole(asset), Optional.of(""), folder)),
        Map.of());
  }

  public Dataset<Row> read(UnaryOperator<DataFrameReader> settings) {
    return read(Optional.of(settings));
  }

  /** The {@code settings} are empty if the caller has none. */
  public Dataset<Row> read(Optional<UnaryOperator<DataFrameReader>> settings) {
    Configuration hadoop = SparkSessions.hadoop(spark);
    CsvInput csv = new CsvInput(spark, asset);
    Map<FileScan, List<InputAsset>> scans = new LinkedHashMap<>();
    for (InputAsset pin : pins) {
      SparkPaths.requireShared(spark, "read " + asset, pin.storageRef());
      TextFileFormat reading = readings.get(pin.partition().map(Partition::toString).orElse(""));
      try {
        FileScan scan = FileScan.of(hadoop, pin, requireNonNullElse(reading, TextFileFormat.NONE));
        // Where no gate has found the layout, the caller's settings may be what describes it.
        if (reading != null
            && scan.format().isDelimited()
            && scan.schema().isEmpty()
            && (settings.isEmpty() || reading.layout().isPresent())) {
          csv.add(pin, reading);
        } else {
          scans.computeIfAbsent(scan, unused -> new ArrayList<>()).add(pin);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    List<Dataset<Row>> frames = new ArrayList<>();
    if (!csv.isEmpty()) {
      frames.add(csv.read(settings));
    }
    scans.forEach(
        (scan, some) ->
            frames.add(
                NullReplacement.apply(
                    read(scan, some, settings.orElse(reader -> reader)),
                    scan.format(),
                    scan.nulls())));
    return frames.stream()
        .reduce((a, b) -> a.unionByName(b, true))
        .orElseGet(spark::emptyDataFrame);
  }

  private Dataset<Row> read(
      FileScan scan, List<InputAsset> some, UnaryOperator<DataFrameReader> settings) {
    DataFrameReader reader = scan.format().reader(spark);
    scan.schema().ifPresent(reader::schema);
    Optional<String> encoding = scan.encoding().filter(name -> !name.equals("UTF-8"));
    encoding.ifPresent(name -> reader.option("encoding", name));
    // Spark splits JSON Lines in another encoding than UTF-8 only at a line end that it is told.
    if (encoding.isPresent() && scan.format() == SparkFileFormat.JSONL) {
      reader.option("lineSep", "\n");
    }
    // Without a merge, one file's columns would stand for those of partitions that were written
    // later.
    reader.option("mergeSchema", some.size() > 1);
    reader.option("recursiveFileLookup", scan.recursive());
    // An external location may be a pattern on purpose.
    String[] paths =
        some.stream()
            .map(
                pin ->
                    pin.version().isEmpty()
                        ? SparkPaths.qualified(pin.storageRef())
                        : SparkPaths.literal(pin.storageRef()))
            .distinct()
            .toArray(String[]::new);
    // To find the header of multi-line CSV, Spark would take an escaped path for a pattern again.
    if (scan.format().isDelimited()
        && scan.schema().isEmpty()
        && Stream.of(paths).anyMatch(path -> path.contains("\\"))) {
      StructType header = settings.apply(reader).option("multiLine", false).load(paths).schema();
      reader.schema(header).option("multiLine", true);
    }
    Dataset<Row> rows = settings.apply(reader).load(paths);
    Optional<String> key = some.get(0).partition().map(Partition::key);
    if (key.isEmpty()) {
      return rows;
    }
    if (scan.isSplitBy(key.get())) {
      return PinnedPartitions.of(rows, some);
    }
    Column byPath = partitionOf(rows, some);
    return SparkColumns.find(rows.schema(), key.get())
        .map(
            field ->
                some.size() == 1
                    ? rows
                    : rows.withColumn(
                        field.name(),
                        functions.coalesce(
                            SparkColumns.named(field.name()), byPath.cast(field.dataType()))))
        .orElseGet(() -> rows.withColumn(key.get(), byPath));
  }

  /** The partition's value for each row, for files that have it only in their folder's name. */
  private Column partitionOf(Dataset<Row> rows, List<InputAsset> some) {
    Partition first = some.get(0).partition().orElseThrow();
    String type = first.value().endsWith("Z") ? "string" : "date";
    if (some.size() == 1) {
      return functions.lit(first.value()).cast(type);
    }
    HashMap<String, String> byFolder = new HashMap<>();
    some.forEach(
        pin ->
            byFolder.put(
                new Path(SparkPaths.qualified(pin.storageRef())).toUri().getPath(),
                pin.partition().orElseThrow().value()));
    return functions
        .udf(new ValueOfFile(byFolder), DataTypes.StringType)
        .apply(rows.metadataColumn("_metadata").getField("file_path"))
        .cast(type);
  }

  /** Finds the pinned folder that a file lies in. */
  private record ValueOfFile(HashMap<String, String> byFolder)
      implements UDF1<String, @Nullable String> {
    @Override
    public @Nullable String call(String file) {
      String path = URI.create(file).getPath();
      while (!path.isEmpty() && !byFolder.containsKey(path)) {
        path = path.substring(0, Math.max(0, path.lastIndexOf('/')));
      }
      return byFolder.get(path);
    }
  }
}
