package dev.penstock.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.quality.DataContract;
import dev.penstock.quality.Property;
import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** Text that a job wrote without Spark, and that Spark then reads. */
class PublishedCsvTest extends OnSpark {
  private static final String CONTRACT =
      DataContract.builder("a")
          .property(Property.string("city"))
          .property(Property.number("price"))
          .property(Property.date("sold"))
          .build()
          .toYaml();

  @Test
  void sparkGetsTheRowsAndColumnsThatTheGateJudged() throws Exception {
    Output output =
        Output.of("a")
            .partitionKey("day")
            .contractText(CONTRACT)
            .nullValues("NA")
            .encoding("windows-1252");
    // No shape tells this title from a header; only the contract's names do.
    publish(
        output,
        DAY.minusDays(1),
        Map.of(
            "a [1].csv",
            "Sales;March;;\nCity;Price;Sold;note\nKöln;1,5;03/04/2026;\"a\n\"\"b\"\"\"\n;;;\nNA;2;15/04/2026;\"\"\n"
                .getBytes("windows-1252")));
    publish(
        output,
        DAY,
        Map.of(
            "b.csv", "\uFEFFsold, city, price\n3/15/2026, \"Lee, Ann\", 2.5\n".getBytes(UTF_16LE),
            "shop=7/c.tsv", "price\tcity\tsold\nNA\tOslo\t15 Mar 2026\n".getBytes(UTF_8)));

    published(
        pipeline("reader").input(Input.of("a").lastPartitions(2)),
        DAY,
        run -> {
          Dataset<Row> rows = SparkAssets.read(run, spark, "a");
          assertThat(rows.schema().catalogString())
              .isEqualTo(
                  "struct<city:string,price:string,sold:string,note:string,shop:string,day:date>");
          assertThat(FilesFixture.lines(rows))
              .containsExactlyInAnyOrder(
                  "Köln,1.5,2026-04-03,a\n\"b\",NULL,2026-07-02",
                  "NULL,2,2026-04-15,,NULL,2026-07-02",
                  "Lee, Ann,2.5,2026-03-15,NULL,NULL,2026-07-03",
                  "Oslo,NULL,2026-03-15,NULL,7,2026-07-03");

          Dataset<Row> typed =
              SparkAssets.read(
                  run,
                  spark,
                  "a",
                  reader ->
                      reader.schema("price double, sold date, note string").option("sep", ";"));
          assertThat(typed.schema().catalogString())
              .isEqualTo("struct<price:double,sold:date,note:string,shop:string,day:date>");
          assertThat(FilesFixture.lines(typed.drop("day", "shop")))
              .containsExactlyInAnyOrder(
                  "1.5,2026-04-03,a\n\"b\"",
                  "2.0,2026-04-15,",
                  "2.5,2026-03-15,NULL",
                  "NULL,2026-03-15,NULL");
          assertThat(
                  SparkAssets.read(run, spark, "a", reader -> reader.option("inferSchema", true))
                      .select("price")
                      .schema()
                      .catalogString())
              .isEqualTo("struct<price:double>");
          assertThatThrownBy(
                  () -> SparkAssets.read(run, spark, "a", reader -> reader.schema("cost int")))
              .hasMessageContaining("its files have no column 'cost'");
        });
  }

  @Test
  void aVersionWithNoRecordHasItsLayoutFoundAnew() {
    publish(Output.of("a"), DAY, Map.of("a.csv", "Sales\n\nid;city\n1;Oslo\n;\n".getBytes(UTF_8)));

    assertThat(read(Input.of("a"), "a", DAY)).containsExactly("1,Oslo");
  }

  @Test
  void aJobsOptionsDescribeFilesThatNoGateHasRead() {
    publish(
        Output.of("a").encoding("ISO-8859-1").nullValues("NA"),
        DAY,
        Map.of("a.csv", "1:Köln\n2:NA\n".getBytes(ISO_8859_1)));

    published(
        pipeline("reader").input(Input.of("a")),
        DAY,
        run ->
            assertThat(
                    FilesFixture.lines(
                        SparkAssets.read(
                            run,
                            spark,
                            "a",
                            reader -> reader.option("header", false).option("sep", ":"))))
                .containsExactlyInAnyOrder("1,Köln", "2,NULL"));
  }

  @Test
  void aRelationshipOnSparkReadsAnotherOutputAsItsOwnGateWould() {
    String contract =
        """
        {apiVersion: v3.1.0, kind: DataContract, id: b, version: 1.0.0, status: active,
         schema: [{name: b, properties: [{name: city, relationships: [{to: a.city}]}]}]}
        """;
    RunResult result =
        run(
            pipeline("writer")
                .output(Output.of("a").encoding("windows-1252"))
                .output(Output.of("b").contractText(contract)),
            DAY,
            run -> {
              Files.write(
                  run.output("a").directory().resolve("a.csv"),
                  "id;city\n1;Köln\n".getBytes("windows-1252"));
              SparkAssets.write(
                  run, "b", spark.sql("SELECT explode(array('Köln', 'Oslo')) AS city"));
            });

    assertThat(result.run().outputs().stream().flatMap(version -> version.checks().stream()))
        .filteredOn(check -> check.outcome() != CheckOutcome.PASSED)
        .singleElement()
        .satisfies(check -> assertThat(check.observed()).contains(BigDecimal.ONE));
  }

  @Test
  void jsonLinesHaveTheOutputsEncodingAndNulls() {
    publish(
        Output.of("a").format("jsonl").encoding("ISO-8859-1").nullValues("NA"),
        DAY,
        Map.of("part", "{\"a\": \"Köln\", \"b\": \"NA\"}\n".getBytes(ISO_8859_1)));

    assertThat(read(Input.of("a"), "a", DAY)).containsExactly("Köln,NULL");
  }

  @Test
  void anEncodingThatSparkWouldNotWriteIsRefused() {
    RunResult result =
        run(
            pipeline("writer").output(Output.of("a").format("csv").encoding("windows-1252")),
            DAY,
            run -> SparkAssets.write(run, "a", spark.sql("SELECT 1 AS a, 2 AS b")));

    assertThat(result.summary()).contains("Cannot write a in windows-1252");
  }

  private void publish(Output output, LocalDate day, Map<String, byte[]> files) {
    published(
        pipeline("writer").output(output),
        day,
        run -> {
          for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path path = run.output("a").directory().resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
          }
        });
  }
}
