package dev.penstock.spark.internal.files;

import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A file format, with the options under which Spark reads and writes it as the other engines do.
 */
public enum SparkFileFormat {
  PARQUET("parquet", "parquet|pq"),
  JSONL("json", "jsonl|ndjson|json"),
  CSV("csv", "csv"),
  /** It is read, but never written. */
  TSV("csv", "tsv");

  /**
   * The spelling of null in CSV. With Spark's default, which is empty text, a quoted empty string
   * would be read as null too.
   */
  private static final String NO_TEXT = "\0null\0";

  private final String source;
  private final String extensions;

  SparkFileFormat(String source, String extensions) {
    this.source = source;
    this.extensions = extensions;
  }

  /** The format that an output declares, or else Parquet. */
  public static SparkFileFormat of(OutputSpec output) {
    return output.format().map(SparkFileFormat::named).orElse(PARQUET);
  }

  static SparkFileFormat named(String declared) {
    return valueOf(declared.toUpperCase(Locale.ROOT));
  }

  /** The format that a file's name shows; empty if it shows none. */
  public static Optional<SparkFileFormat> ofFile(String name) {
    String bare =
        name.toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|bz2|zst|snappy|lz4|deflate)$", "");
    return Stream.of(values())
        .filter(format -> bare.matches("(?s).*\\.(" + format.extensions + ")"))
        .findFirst();
  }

  /** The format of the first data file among or below some entries. */
  static Optional<SparkFileFormat> ofFirstFile(FileSystem disk, List<FileStatus> entries)
      throws IOException {
    for (FileStatus entry : entries) {
      Optional<SparkFileFormat> found =
          entry.isDirectory()
              ? ofFirstFile(disk, HadoopFolders.visible(disk, entry.getPath()))
              : ofFile(entry.getPath().getName());
      if (found.isPresent() || entry.isFile()) {
        return found;
      }
    }
    return Optional.empty();
  }

  public DataFrameReader reader(SparkSession spark) {
    DataFrameReader reader = spark.read().format(source);
    // Left alone, Spark turns a damaged line into a row of nulls.
    return switch (this) {
      case PARQUET -> reader;
      case JSONL -> reader.option("mode", "FAILFAST");
      case CSV, TSV ->
          reader
              .option("sep", this == TSV ? "\t" : ",")
              .option("mode", "FAILFAST")
              .option("header", true)
              .option("enforceSchema", false)
              .option("escape", "\"")
              .option("multiLine", true)
              .option("nullValue", NO_TEXT);
    };
  }

  DataFrameWriter<Row> writer(DataFrameWriter<Row> writer) {
    writer.format(source);
    if (this == CSV) {
      writer
          .option("header", true)
          .option("escape", "\"")
          .option("ignoreLeadingWhiteSpace", false)
          .option("ignoreTrailingWhiteSpace", false);
    }
    // Spark would leave out a column of nulls, and would keep only the milliseconds of a time.
    return this == PARQUET
        ? writer
        : writer
            .option("ignoreNullFields", false)
            .option("timeZone", "UTC")
            .option("timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
            .option("timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");
  }

  public boolean isDelimited() {
    return this == CSV || this == TSV;
  }

  String source() {
    return source;
  }
}
