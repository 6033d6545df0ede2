package dev.penstock.spark.internal.quality;

import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.internal.check.Place;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.spark.internal.Columns;
import dev.penstock.spark.internal.FramePlace;
import dev.penstock.spark.internal.files.Format;
import dev.penstock.spark.internal.files.Places;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * The sealed rows of one partition.
 *
 * @param parquet the files that hold just those rows; empty unless they are Parquet
 */
public record Staged(Dataset<Row> rows, List<String> parquet) {
  /** What Spark wrote with this schema. */
  static Staged own(SparkSession spark, Place place, OutputSpec output, StructType schema)
      throws UnreadableDataException {
    if (place instanceof FramePlace frame) {
      return new Staged(frame.read(spark), List.of());
    }
    List<String> files = files(place);
    Format format = Format.of(output);
    Dataset<Row> rows = load(reader(spark, format).schema(schema), files);
    return format == Format.PARQUET
        ? new Staged(rows, files)
        : new Staged(withNulls(rows, format, output.nullValues()), List.of());
  }

  /** Another output of the run. Text stays text, which the contract's types then read exactly. */
  static Dataset<Row> sibling(SparkSession spark, Place place) throws UnreadableDataException {
    if (place instanceof FramePlace frame) {
      return frame.read(spark);
    }
    List<String> files = files(place);
    Optional<Format> format = files.stream().findFirst().flatMap(Format::ofFile);
    if (format.isEmpty()) {
      throw new UnreadableDataException("no file is named as csv, jsonl or parquet");
    }
    // To find the header of multi-line CSV, Spark would take the path for a pattern once more.
    StructType schema =
        load(
                reader(spark, format.get())
                    .option("primitivesAsString", true)
                    .option("multiLine", false),
                files)
            .schema();
    return load(reader(spark, format.get()).schema(schema), files);
  }

  private static DataFrameReader reader(SparkSession spark, Format format) {
    return format
        .reader(spark)
        .option("ignoreCorruptFiles", false)
        .option("ignoreMissingFiles", false);
  }

  private static Dataset<Row> load(DataFrameReader reader, List<String> files) {
    return reader.load(files.stream().map(Places::literal).toArray(String[]::new));
  }

  private static List<String> files(Place place) throws UnreadableDataException {
    if (place instanceof Place.Files local) {
      return below(
          local.directory().toAbsolutePath().toString(),
          local.files().stream()
              .map(
                  file ->
                      local
                          .directory()
                          .toAbsolutePath()
                          .relativize(file.toAbsolutePath())
                          .toString())
              .toList());
    }
    if (place instanceof Place.Remote remote) {
      return below(remote.folder(), remote.files());
    }
    throw new UnreadableDataException(
        "the rows are in a database, where Spark's checks do not look; use an SQL rule or publish them as files");
  }

  private static List<String> below(String folder, List<String> names) {
    return names.stream()
        .filter(name -> !name.matches("(?s)(.*/)?[_.]([^/]*|[^/=]*/.*)"))
        .map(name -> Places.qualified(folder + "/" + name))
        .toList();
  }

  /** In CSV any value may spell null, and in JSON only what is written in quotes. */
  private static Dataset<Row> withNulls(Dataset<Row> rows, Format format, List<String> spellings) {
    if (spellings.isEmpty()) {
      return rows;
    }
    Set<String> nulls = spellings.stream().map(String::strip).collect(toSet());
    UDF1<String, Boolean> isValue = text -> text != null && !nulls.contains(text.strip());
    UserDefinedFunction keeps = functions.udf(isValue, DataTypes.BooleanType);
    return rows.select(
        Stream.of(rows.schema().fields())
            .map(
                field -> {
                  Column cell = Columns.named(field.name());
                  return asWritten(cell, field.dataType(), format)
                      .map(text -> functions.when(keeps.apply(text), cell).as(field.name()))
                      .orElse(cell);
                })
            .toArray(Column[]::new));
  }

  private static Optional<Column> asWritten(Column cell, DataType type, Format format) {
    return switch (Frame.kind(type)) {
      case TEXT, DATE -> Optional.of(cell.cast("string"));
      case INTEGER, DECIMAL, DOUBLE, FLOAT, BOOLEAN ->
          format == Format.CSV ? Optional.of(cell.cast("string")) : Optional.empty();
      case TIMESTAMP, TIMESTAMPTZ, UUID, OTHER -> Optional.empty();
    };
  }
}
