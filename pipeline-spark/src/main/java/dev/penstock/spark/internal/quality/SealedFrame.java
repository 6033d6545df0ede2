package dev.penstock.spark.internal.quality;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.spark.internal.files.CsvInput;
import dev.penstock.spark.internal.files.NullReplacement;
import dev.penstock.spark.internal.files.SparkFileFormat;
import dev.penstock.spark.internal.files.SparkPaths;
import dev.penstock.spark.internal.frame.FrameLocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The sealed rows of one partition.
 *
 * @param parquet the files that hold just those rows; empty unless they are Parquet
 */
public record SealedFrame(Dataset<Row> rows, List<String> parquet) {
  /** Reads an output that Spark wrote with this schema. */
  static SealedFrame ofWritten(
      SparkSession spark, DataLocation place, OutputSpec output, StructType schema)
      throws UnreadableDataException {
    if (place instanceof FrameLocation frame) {
      return new SealedFrame(frame.read(spark), List.of());
    }
    List<String> files = files(place);
    SparkFileFormat format = SparkFileFormat.of(output);
    Dataset<Row> rows = load(reader(spark, format).schema(schema), files);
    return format == SparkFileFormat.PARQUET
        ? new SealedFrame(rows, files)
        : new SealedFrame(NullReplacement.apply(rows, format, output.nullValues()), List.of());
  }

  /** Reads another output of the run. Text stays text, for the contract's types to read exactly. */
  static Dataset<Row> ofOtherOutput(
      SparkSession spark, DataLocation place, Optional<String> encoding)
      throws UnreadableDataException {
    if (place instanceof FrameLocation frame) {
      return frame.read(spark);
    }
    List<String> files = files(place);
    Optional<SparkFileFormat> format = files.stream().findFirst().flatMap(SparkFileFormat::ofFile);
    if (format.isEmpty()) {
      throw new UnreadableDataException("no file is named as csv, jsonl or parquet");
    }
    if (format.get().isDelimited()) {
      String folder =
          place instanceof DataLocation.LocalFiles local
              ? local.directory().toAbsolutePath().toString()
              : ((DataLocation.RemoteFiles) place).folder();
      return CsvInput.whole(spark, folder, encoding);
    }
    return load(reader(spark, format.get()).option("primitivesAsString", true), files);
  }

  private static DataFrameReader reader(SparkSession spark, SparkFileFormat format) {
    return format
        .reader(spark)
        .option("ignoreCorruptFiles", false)
        .option("ignoreMissingFiles", false);
  }

  private static Dataset<Row> load(DataFrameReader reader, List<String> files) {
    return reader.load(files.stream().map(SparkPaths::literal).toArray(String[]::new));
  }

  private static List<String> files(DataLocation place) throws UnreadableDataException {
    if (place instanceof DataLocation.LocalFiles local) {
      Path folder = local.directory().toAbsolutePath();
      Stream<Path> names = local.files().stream().map(it -> folder.relativize(it.toAbsolutePath()));
      return below(folder.toString(), names.map(Path::toString).toList());
    }
    if (place instanceof DataLocation.RemoteFiles remote) {
      return below(remote.folder(), remote.files());
    }
    throw new UnreadableDataException(
        "the rows are in a database, where Spark's checks do not look; use an SQL rule or publish them as files");
  }

  private static List<String> below(String folder, List<String> names) {
    return names.stream()
        .filter(name -> !name.matches("(?s)(.*/)?[_.]([^/]*|[^/=]*/.*)"))
        .map(name -> SparkPaths.qualified(folder + "/" + name))
        .toList();
  }
}
