package dev.penstock.quality;

import dev.penstock.spark.LocalSpark;
import dev.penstock.spark.internal.quality.SealedFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/** Rows in Spark, under two sessions whose settings differ wherever that could change a count. */
enum SparkCarrier implements RowCarrier {
  /** In three files, so that footers prove some rules and not others. */
  PARQUET(false, "Pacific/Kiritimati"),
  /** With no footers, as a table's branch has. */
  FRAME(true, "America/St_Johns");

  private static final String SCHEMA =
      "n int, text string, whole bigint, money decimal(20, 2), real double, single float, flag boolean, day string, at string";

  private final boolean strict;
  private final String zone;

  SparkCarrier(boolean strict, String zone) {
    this.strict = strict;
    this.zone = zone;
  }

  SparkSession session() {
    SparkSession spark = LocalSpark.get().newSession();
    spark.conf().set("spark.sql.session.timeZone", zone);
    Stream.of(
            "ansi.enabled",
            "caseSensitive",
            "parser.escapedStringLiterals",
            "datetime.java8API.enabled")
        .forEach(key -> spark.conf().set("spark.sql." + key, strict));
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    return spark;
  }

  SealedFrame stage(Dataset<org.apache.spark.sql.Row> rows, Path folder) throws IOException {
    if (this == FRAME) {
      return new SealedFrame(rows, List.of());
    }
    String target = Files.createTempDirectory(folder, "").resolve("rows").toString();
    rows.write().option("maxRecordsPerFile", 8).parquet(target);
    Dataset<org.apache.spark.sql.Row> read =
        rows.sparkSession().read().schema(rows.schema()).parquet(target);
    return new SealedFrame(read, List.of(read.inputFiles()));
  }

  @Override
  public QualityReport check(Checker checker, List<SampleRow> rows, Path folder)
      throws IOException {
    return checker.check(data(rows, folder));
  }

  @Override
  public Data data(List<SampleRow> rows, Path folder) throws IOException {
    List<org.apache.spark.sql.Row> cells =
        rows.stream()
            .map(
                row ->
                    RowFactory.create(
                        row.values().stream()
                            .map(
                                cell ->
                                    cell instanceof LocalDate || cell instanceof Instant
                                        ? cell.toString()
                                        : cell)
                            .toArray()))
            .toList();
    return new Data(
        new SparkData(
            stage(
                session()
                    .createDataFrame(cells, StructType.fromDDL(SCHEMA))
                    .withColumn("day", functions.expr("CAST(day AS DATE)"))
                    .withColumn("at", functions.expr("CAST(at AS TIMESTAMP)")),
                folder)));
  }

  @Override
  public boolean numbersRows() {
    return false;
  }
}
