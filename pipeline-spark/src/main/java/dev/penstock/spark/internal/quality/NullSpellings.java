package dev.penstock.spark.internal.quality;

import static java.util.stream.Collectors.toSet;

import dev.penstock.spark.internal.Columns;
import dev.penstock.spark.internal.files.Format;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.expressions.UserDefinedFunction;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Turns an output's spellings of null into nulls, in text that Spark itself has read. */
public final class NullSpellings {
  private NullSpellings() {}

  /** In CSV any value may spell null, and in JSON only what is written in quotes. */
  public static Dataset<Row> apply(Dataset<Row> rows, Format format, List<String> spellings) {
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
