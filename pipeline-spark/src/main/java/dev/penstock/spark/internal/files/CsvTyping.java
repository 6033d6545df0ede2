package dev.penstock.spark.internal.files;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.regexp_replace;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.spark.internal.frame.SparkColumns;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Applies a caller's schema and options to the rows of a {@link CsvInput}. A reader does not tell
 * what it was given, so the rows are handed to it as lines of plain CSV.
 */
record CsvTyping(SparkSession spark, String asset, UnaryOperator<DataFrameReader> settings) {
  /** Spark fills this column itself. */
  private static final String CORRUPT_RECORD = "_corrupt_record";

  /** Spark would drop the empty line that stands for a row of one null. */
  private static final String LINE_END = "_penstock_line_end";

  /**
   * Types the rows. The columns that come from folders and not from the files stay, whatever the
   * caller's schema says.
   */
  Dataset<Row> apply(Dataset<Row> text, List<String> inFiles) {
    StructField[] asked =
        reader().csv(lines(text, inFiles.stream().map(SparkColumns::named))).schema().fields();
    if (asked.length == 0) {
      return text;
    }
    boolean unnamed =
        IntStream.range(0, asked.length).allMatch(i -> asked[i].name().equals("_c" + i));
    StructType schema = new StructType();
    for (int i = 0; i < asked.length; i++) {
      schema = schema.add(unnamed ? inFiles.get(i) : asked[i].name(), asked[i].dataType());
    }
    for (String name : List.of(text.columns()).subList(inFiles.size(), text.columns().length)) {
      if (SparkColumns.find(schema, name).isEmpty()) {
        schema = schema.add(name, DataTypes.StringType);
      }
    }
    Stream<Column> cells =
        Stream.of(schema.fieldNames())
            .filter(name -> !name.equals(CORRUPT_RECORD))
            .map(name -> column(text, name, inFiles));
    return reader()
        .schema(schema.add(LINE_END, DataTypes.StringType))
        .csv(lines(text, Stream.concat(cells, Stream.of(lit("")))))
        .drop(LINE_END);
  }

  private Column column(Dataset<Row> text, String name, List<String> inFiles) {
    return SparkColumns.find(text.schema(), name)
        .map(field -> SparkColumns.named(field.name()))
        // Files with no text have no header, and no rows that could lack the column.
        .or(() -> Optional.of(lit("")).filter(unused -> inFiles.isEmpty()))
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot read %s with that schema: its files have no column %s. Name the columns as their header does."
                        .formatted(asset, SafeText.quote(name))));
  }

  /**
   * The caller's reader, with the options that describe the files overridden, since it reads the
   * lines that this class has made.
   */
  private DataFrameReader reader() {
    return settings
        .apply(SparkFileFormat.CSV.reader(spark))
        .option("sep", ",")
        .option("quote", "\"")
        .option("escape", "\"")
        .option("header", false)
        .option("multiLine", false)
        .option("encoding", "UTF-8")
        .option("locale", "en-US");
  }

  private static Dataset<String> lines(Dataset<Row> text, Stream<Column> cells) {
    Column quote = lit("\"");
    return text.select(
            concat_ws(
                ",",
                cells
                    .map(
                        cell ->
                            coalesce(
                                concat(quote, regexp_replace(cell, "\"", "\"\""), quote), lit("")))
                    .toArray(Column[]::new)))
        .as(Encoders.STRING());
  }
}
