package dev.penstock.spark.internal.files;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.files.DataFile;
import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.quality.TextFileFormat;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Reads the CSV files of pinned versions as one frame of strings. Each file is read in a task of
 * its own by the gate's reader, since Spark's cannot skip titles or empty rows.
 */
public final class CsvInput {
  private final SparkSession spark;
  private final String asset;
  private final Configuration hadoop;
  private final List<CsvSource> files = new ArrayList<>();
  private Optional<Partition> partition = Optional.empty();

  CsvInput(SparkSession spark, String asset) {
    this.spark = spark;
    this.asset = asset;
    hadoop = SparkSessions.hadoop(spark);
  }

  /** Reads all CSV files below a folder, which must have at least one. */
  public static Dataset<Row> whole(SparkSession spark, String folder, Optional<String> encoding) {
    CsvInput input = new CsvInput(spark, folder);
    try {
      input.add(
          new PinnedInput(AssetSlot.whole(folder), Optional.empty(), folder),
          TextFileFormat.of(Optional.empty(), encoding, List.of(), Map.of()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return input.read(Optional.empty());
  }

  void add(InputAsset pin, TextFileFormat reading) throws IOException {
    Path folder = new Path(SparkPaths.qualified(pin.storageRef()));
    partition = pin.partition();
    addBelow(folder.getFileSystem(hadoop), folder, "", reading);
  }

  private void addBelow(FileSystem disk, Path folder, String prefix, TextFileFormat reading)
      throws IOException {
    for (FileStatus entry : HadoopFolders.visible(disk, folder)) {
      String name = prefix + entry.getPath().getName();
      if (entry.isDirectory()) {
        addBelow(disk, entry.getPath(), name + "/", reading);
      } else if (!entry.getPath().getName().startsWith("_")) {
        files.add(source(entry, name, reading));
      }
    }
  }

  private CsvSource source(FileStatus file, String name, TextFileFormat reading) {
    if (SparkFileFormat.ofFile(name).filter(format -> !format.isDelimited()).isPresent()) {
      throw PipelineException.invalid(
          "Cannot read %s with SparkAssets: %s is not CSV, as the files beside it are. Publish each version in one format."
              .formatted(asset, name));
    }
    Map<String, @Nullable String> byFolder = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    partition.ifPresent(own -> byFolder.put(own.key(), own.value()));
    DataFile.givenByPath(name).forEach((key, value) -> byFolder.put(key, value.orElse(null)));
    return new CsvSource(
        file.getPath().toUri(),
        file.getLen(),
        reading.layoutOf(name).orElse(null),
        reading.encoding().orElse(null),
        NullSpellings.of(reading.nullValues()),
        byFolder);
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  Dataset<Row> read(Optional<UnaryOperator<DataFrameReader>> settings) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Broadcast<SerializableConfiguration> shared =
        context.broadcast(new SerializableConfiguration(hadoop));
    // The files travel in the closures, since a session's Kryo could not serialize records as data.
    List<CsvSource> sources = List.copyOf(files);
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, sources.size()).boxed().toList());
    List<String[]> headers =
        context
            .parallelize(numbers)
            .map(i -> sources.get(i).names(shared.value().value()).toArray(String[]::new))
            .collect();
    Map<String, String> columns = new LinkedHashMap<>();
    headers.stream().flatMap(Stream::of).forEach(name -> columns.putIfAbsent(fold(name), name));
    List<String> inFiles = List.copyOf(columns.values());
    boolean keyInFiles = partition.filter(own -> columns.containsKey(fold(own.key()))).isPresent();
    String partitionKey = partition.map(Partition::key).orElse("");
    // The partition's column comes last, as it does in the frames of other formats.
    files.stream()
        .flatMap(file -> file.byFolder().keySet().stream())
        .sorted(Comparator.comparing(partitionKey::equalsIgnoreCase))
        .forEach(key -> columns.putIfAbsent(fold(key), key));
    Map<String, Integer> positions = new LinkedHashMap<>();
    columns.keySet().forEach(name -> positions.put(name, positions.size()));
    JavaRDD<Row> rows =
        context
            .parallelize(numbers, numbers.size())
            .flatMap(i -> rows(sources.get(i), positions, shared.value().value()));
    Dataset<Row> text = spark.createDataFrame(rows, strings(List.copyOf(columns.values())));
    Dataset<Row> typed =
        settings.map(own -> new CsvTyping(spark, asset, own).apply(text, inFiles)).orElse(text);
    return partition
        .filter(own -> !keyInFiles && !own.value().endsWith("Z"))
        .flatMap(own -> SparkColumns.find(typed.schema(), own.key()))
        .map(key -> typed.withColumn(key.name(), SparkColumns.named(key.name()).cast("date")))
        .orElse(typed);
  }

  private static Iterator<Row> rows(
      CsvSource file, Map<String, Integer> positions, Configuration hadoop)
      throws IOException, InterruptedException {
    @Nullable Object[] constants = new Object[positions.size()];
    file.byFolder()
        .forEach((key, value) -> constants[requireNonNull(positions.get(fold(key)))] = value);
    return file.rows(hadoop, name -> requireNonNull(positions.get(fold(name))), constants);
  }

  private static StructType strings(List<String> names) {
    return new StructType(
        names.stream()
            .map(name -> DataTypes.createStructField(name, DataTypes.StringType, true))
            .toArray(StructField[]::new));
  }

  /** Folds a column's name to lower case, since Spark ignores letter case in names. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
