package dev.penstock.cli.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.penstock.cli.fixture.MavenRepository;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds new projects with Maven, from the jars of this build. */
@Tag("long")
@Tag("new-projects")
class NewProjectsIT extends WorkspaceTestBase {
  @Test
  void aJavaProjectBuildsAndRuns() throws Exception {
    build("java-batch", 2);
    assertPublishes();
  }

  @Test
  void aSparkProjectBuildsAndRunsWhereThereIsASpark() throws Exception {
    here.set("SPARK_LOCAL_IP", "127.0.0.1");
    build("spark", 2);
    String home = System.getProperty("penstock.spark.home", "");
    assumeTrue(!home.isEmpty(), "it is built; running it needs -Dpenstock.spark.home");
    here.set("SPARK_HOME", home);
    assertPublishes();
  }

  /** Each project's own test runs its job on a real broker. */
  @ParameterizedTest
  @ValueSource(strings = {"kafka", "flink", "kafka-streams", "beam", "spark --stream"})
  void aStreamProjectBuildsAndPassesItsTest(String runtime) throws Exception {
    here.set("SPARK_LOCAL_IP", "127.0.0.1");
    build(runtime, 1);
  }

  @Test
  void theKitWaitsForRecordsInRepartitionTopics() throws Exception {
    here.run("init sales --dir project --runtime kafka-streams").exits(0);
    String job = "project/src/main/java/com/example/sales/SalesJob.java";
    String shuffle =
        ".selectKey((key, total) -> total.item()).repartition(org.apache.kafka.streams.kstream.Repartitioned.with(stream.serde(String.class), stream.serde(Total.class)))";
    assertThat(here.read(job)).contains("OUTPUT, totals");
    here.write(job, here.read(job).replace("OUTPUT, totals", "OUTPUT, totals" + shuffle.repeat(4)));

    verify(1);
  }

  private void build(String runtime, int tests) throws Exception {
    here.run("init 2nd.daily-orders --dir project --runtime " + runtime).exits(0);
    verify(tests);
  }

  private void verify(int tests) throws Exception {

    ProcessResult built =
        MavenRepository.ofThisBuild(here.path("repository"))
            .maven(here, here.path("project"), "verify");

    assertThat(built.out())
        .contains("Tests run: " + tests + ", Failures: 0, Errors: 0, Skipped: 0", "BUILD SUCCESS");
  }

  private void assertPublishes() throws Exception {
    ProcessResult run = here.run("run project/pipeline.yaml --date 2026-07-01 --json").exits(0);
    assertThat(
            List.of(
                run.at("/publication"),
                run.at("/quality/status"),
                run.at("/outputs/0/recordCount")))
        .containsExactly("PUBLISHED", "PASSED", "2");
  }
}
