package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.OnMissing;
import dev.penstock.runtime.definition.Output;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The columns of a window in which no partition is published. */
class SkippedWindowTest extends OnSpark {
  @Test
  void anEarlierVersionGivesThem() {
    published(
        pipeline("writer").output(Output.of("a").partitionKey("day")),
        DAY.minusDays(9),
        run -> SparkAssets.write(run, "a", spark.sql("SELECT 1 AS id, 1.50BD AS price")));

    assertEmptyWith("struct<id:int,price:decimal(3,2),day:date>");
  }

  @Test
  void orElseTheContractDoes() {
    String contract =
        """
        {apiVersion: v3.1.0, kind: DataContract, id: a, version: 1.0.0, status: active, schema: [{name: a, properties: [
          {name: id, logicalType: integer},
          {name: price, logicalType: number, physicalType: 'DECIMAL(9,2)'},
          {name: lines, logicalType: array, items: {logicalType: object, properties: [{name: at, logicalType: timestamp}]}}]}]}
        """;
    run(
        pipeline("writer").output(Output.of("a").partitionKey("day").contractText(contract)),
        DAY,
        run -> {
          throw new IOException("The source is away.");
        });

    String columns =
        "struct<id:bigint,price:decimal(9,2),lines:array<struct<at:timestamp>>,day:date>";
    assertEmptyWith(columns);

    published(
        pipeline("writer").output(Output.of("a").partitionKey("day").contractText(contract)),
        DAY.minusDays(9),
        run -> Files.createFile(run.output("a").directory().resolve("none.csv")));
    assertEmptyWith(columns);
  }

  private void assertEmptyWith(String columns) {
    published(
        pipeline("reader").input(Input.of("a").lastPartitions(2).onMissing(OnMissing.SKIP)),
        DAY,
        run -> {
          Dataset<Row> rows = SparkAssets.read(run, spark, "a");
          assertThat(rows.schema().catalogString()).isEqualTo(columns);
          assertThat(rows.where("id > 0").collectAsList()).isEmpty();
        });
  }
}
