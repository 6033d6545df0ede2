package dev.penstock.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Inputs that other jobs laid out in their own way. */
class ForeignLayoutTest extends OnSpark {
  private final Definition.Builder writer =
      pipeline("writer").output(Output.of("a").partitionKey("day"));

  @Test
  void filesInSubfoldersAreRead() {
    published(writer, DAY.minusDays(1), writes("a.csv", "east/north/b.csv"));
    published(writer, DAY, writes("c.csv", "shop=x/d.csv"));

    assertThat(read(Input.of("a").lastPartitions(2), "a", DAY))
        .containsExactlyInAnyOrder(
            "a.csv,NULL,2026-07-02",
            "east/north/b.csv,NULL,2026-07-02",
            "c.csv,NULL,2026-07-03",
            "shop=x/d.csv,x,2026-07-03");
  }

  @Test
  void tabsSeparateTheColumnsOfTsv() {
    published(
        writer,
        DAY,
        run -> Files.writeString(run.output("a").directory().resolve("a.tsv"), "x\ty\n1\t2\n"));

    assertThat(read(Input.of("a"), "a", DAY)).containsExactly("1,2,2026-07-03");
  }

  @Test
  void subfoldersThatNameAColumnGiveIt() {
    published(writer, DAY.minusDays(1), writes("shop=x/a.csv"));
    published(writer, DAY, writes("shop=y/b.csv"));

    assertThat(read(Input.of("a").lastPartitions(2), "a", DAY))
        .containsExactlyInAnyOrder("shop=x/a.csv,x,2026-07-02", "shop=y/b.csv,y,2026-07-03");
  }

  @Test
  void ofAReportedFolderOfPartitionsOnlyThePinnedAreRead() {
    String root = folder.resolve("own").toString();
    spark
        .sql("SELECT id, date_add(DATE'2026-07-01', int(id)) day FROM range(4)")
        .write()
        .partitionBy("day")
        .parquet(root);
    published(writer, DAY.minusDays(1), reports(root));
    published(writer, DAY, reports(root));

    assertThat(read(Input.of("a").lastPartitions(2), "a", DAY))
        .containsExactlyInAnyOrder("1,2026-07-02", "2,2026-07-03");
  }

  @Test
  void ofAFlatFolderThatSeveralDaysReportedOnlyThePinnedDayIsRead() {
    String root = folder.resolve("flat").toString();
    spark
        .sql("SELECT id, date_add(DATE'2026-07-01', int(id)) day FROM range(4)")
        .write()
        .parquet(root);
    published(writer, DAY.minusDays(1), reports(root));
    published(writer, DAY, reports(root));

    assertThat(read(Input.of("a"), "a", DAY)).containsExactly("2,2026-07-03");
  }

  @Test
  void aFolderThatSeveralDaysReportedHasTheColumnsOfAllItsFiles() {
    String root = folder.resolve("grown").toString();
    spark.sql("SELECT DATE'2026-07-02' day, 1 early").write().parquet(root);
    spark.sql("SELECT DATE'2026-07-03' day, 2 late").write().mode("append").parquet(root);
    published(writer, DAY.minusDays(1), reports(root));
    published(writer, DAY, reports(root));

    published(
        pipeline("reader").input(Input.of("a").lastPartitions(2)),
        DAY,
        run ->
            assertThat(SparkAssets.read(run, spark, "a").columns())
                .containsExactlyInAnyOrder("day", "early", "late"));
  }

  @Test
  void eachReportedPartitionIsReadFromItsOwnTable() {
    spark.sql("SELECT 1 id, DATE'2026-07-02' day").createOrReplaceTempView("earlier");
    spark.sql("SELECT 2 id, DATE'2026-07-03' day").createOrReplaceTempView("later");
    published(writer, DAY.minusDays(1), reports("earlier"));
    published(writer, DAY, reports("later"));

    assertThat(read(Input.of("a").lastPartitions(2), "a", DAY))
        .containsExactlyInAnyOrder("1,2026-07-02", "2,2026-07-03");
  }

  @Test
  void aReportedTableWhoseColumnCannotHoldAPartitionIsNotReadAsEmpty() {
    spark.sql("SELECT 20260703 day").createOrReplaceTempView("numbered");
    published(writer, DAY, reports("numbered"));

    assertThat(
            run(
                    pipeline("reader").input(Input.of("a")),
                    DAY,
                    run -> SparkAssets.read(run, spark, "a"))
                .summary())
        .contains("numbered has no column day that is a date or a string");
  }

  private static Job reports(String location) {
    return run -> run.output("a").report(location, 1);
  }

  /** Each file has one row, which is its name. */
  private static Job writes(String... names) {
    return run -> {
      for (String name : names) {
        Path file = run.output("a").directory().resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "name\n" + name + "\n");
      }
    };
  }
}
