package dev.penstock.spark.internal.quality;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.spark.LocalSpark;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;

class SparkValuesTest {
  @Test
  void aFieldsNameIsNotTakenForAVariable() {
    Dataset<Row> rows =
        LocalSpark.get()
            .range(1)
            .select(
                functions.array(functions.struct(functions.col("id").as("${env:PATH}"))).as("c"));
    DataType type = rows.schema().fields()[0].dataType();

    Row row = rows.selectExpr(SparkValues.sql("c", type)).first();

    assertThat(SparkValues.read(row, 0, type)).isEqualTo(List.of(Map.of("${env:PATH}", 0L)));
  }
}
