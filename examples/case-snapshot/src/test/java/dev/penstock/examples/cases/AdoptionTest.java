package dev.penstock.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.PipelineTest;
import dev.penstock.testkit.TestRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Keeps the manual's before and after true. */
@PipelineTest
class AdoptionTest {
  private static final Path PAGE = Path.of("../../docs/guides/adoption.md");
  private static final String DAY = "2026-07-03";

  @Test
  void theDiffIsThatOfTheTwoJobs() throws IOException {
    assertThat(side('-')).isEqualTo(methods("test", "PlainSnapshotJob"));
    assertThat(side('+')).isEqualTo(methods("main", "SnapshotJob"));
  }

  @Test
  void thePageShowsTheRealDefinition() throws IOException {
    assertThat(PAGE).content().contains(Files.readString(Path.of("snapshot.yaml")));
  }

  @Test
  void bothJobsGiveTheSameRows(PipelineKit kit) {
    String cases = folder(kit.job("cases.yaml", CaseExtract::run).on(DAY).run());
    String held = folder(kit.job("assignments.yaml", AssignmentExtract::run).on(DAY).run());
    String before = kit.folder().resolve("before").toString();

    PlainSnapshotJob.main(new String[] {DAY, cases, held, before});
    String after = folder(kit.job("snapshot.yaml", SnapshotJob::run).on(DAY).run());

    assertThat(rows(after)).hasSize(7_500).isEqualTo(rows(before));
  }

  private static String folder(TestRun run) {
    assertThat(run).isPublished();
    return run.result().run().outputs().get(0).storageRef();
  }

  private static List<Row> rows(String folder) {
    return SparkSession.active().read().parquet(folder).sort("case_id").collectAsList();
  }

  private static List<String> side(char mark) throws IOException {
    return Files.readAllLines(PAGE).stream()
        .dropWhile(line -> !line.equals("## Adopt Penstock in a Spark job"))
        .dropWhile(line -> !line.equals("```diff"))
        .skip(1)
        .takeWhile(line -> !line.equals("```"))
        .filter(line -> line.startsWith(" ") || line.indexOf(mark) == 0)
        .map(line -> line.substring(1).strip())
        .toList();
  }

  private static List<String> methods(String sources, String name) throws IOException {
    Path file = Path.of("src", sources, "java/dev/penstock/examples/cases", name + ".java");
    return Files.readAllLines(file).stream()
        .dropWhile(line -> !line.contains("void main("))
        .takeWhile(line -> !line.equals("}"))
        .map(String::strip)
        .toList();
  }
}
