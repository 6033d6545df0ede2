package dev.penstock.spark.internal.files;

import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.spark.internal.frame.SparkColumns;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;

/** Turns an output's spellings of null into nulls, in text that Spark itself has read. */
public final class NullReplacement {
  private NullReplacement() {}

  /**
   * Replaces the spellings. In CSV any value may spell null, and in JSON only one that is written
   * in quotes.
   */
  public static Dataset<Row> apply(
      Dataset<Row> rows, SparkFileFormat format, List<String> spellings) {
    if (spellings.isEmpty()) {
      return rows;
    }
    NullSpellings nulls = NullSpellings.of(spellings);
    UDF1<String, Boolean> isValue = text -> text != null && !nulls.matches(text);
    UserDefinedFunction keeps = functions.udf(isValue, DataTypes.BooleanType);
    return rows.select(
        Stream.of(rows.schema().fields())
            .map(
                field -> {
                  Column cell = SparkColumns.named(field.name());
                  return maySpellNull(field.dataType(), format)
                      ? functions.when(keeps.apply(cell.cast("string")), cell).as(field.name())
                      : cell;
                })
            .toArray(Column[]::new));
  }

  private static boolean maySpellNull(DataType type, SparkFileFormat format) {
    boolean quoted = type.equals(DataTypes.StringType) || type.equals(DataTypes.DateType);
    boolean bare = type instanceof NumericType || type.equals(DataTypes.BooleanType);
    return quoted || (bare && format == SparkFileFormat.CSV);
  }
}
