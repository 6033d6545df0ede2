package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Builds new projects with Maven. This build's jars are put in a repository of the test's own, with
 * the user's behind it, which is only read.
 */
@EnabledIfSystemProperty(
    named = "penstock.maven.home",
    matches = ".+",
    disabledReason = "needs -Pnew-projects")
class NewProjectsIT extends InWorkspace {
  private static final Path ROOT = Path.of("..");
  private static final String VERSION = System.getProperty("penstock.version");

  @Test
  void aJavaProjectBuildsAndRuns() throws Exception {
    build("java-batch");
    assertPublishes();
  }

  @Test
  void aSparkProjectBuildsAndRunsWhereThereIsASpark() throws Exception {
    here.set("SPARK_LOCAL_IP", "127.0.0.1");
    build("spark");
    String home = System.getProperty("penstock.spark.home", "");
    assumeTrue(!home.isEmpty(), "it is built; running it needs -Dpenstock.spark.home");
    here.set("SPARK_HOME", home);
    assertPublishes();
  }

  private void build(String runtime) throws Exception {
    install("pipeline-parent", ROOT);
    install("pipeline-bom", ROOT.resolve("bom"));
    try (var modules = Files.newDirectoryStream(ROOT, "pipeline-*")) {
      for (Path module : modules) {
        install(module.getFileName().toString(), module);
      }
    }
    here.run("init 2nd.daily-orders --dir project --runtime " + runtime).exits(0);

    Result built =
        here.start(
                List.of(
                    System.getProperty("penstock.maven.home") + "/bin/mvn",
                    "-B",
                    "-f",
                    "project/pom.xml",
                    "verify",
                    "-Dmaven.repo.local=" + here.path("repository"),
                    "-Dmaven.repo.local.tail=" + System.getProperty("penstock.maven.repository")))
            .finish();

    assertThat(built.out())
        .contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0", "BUILD SUCCESS");
  }

  private void assertPublishes() throws Exception {
    Result run = here.run("run project/pipeline.yaml --date 2026-07-01 --json").exits(0);
    assertThat(
            List.of(
                run.at("/publication"),
                run.at("/quality/status"),
                run.at("/outputs/0/recordCount")))
        .containsExactly("PUBLISHED", "PASSED", "2");
  }

  private void install(String artifact, Path module) throws IOException {
    Path folder =
        Files.createDirectories(here.path("repository/dev/penstock/" + artifact + "/" + VERSION));
    String name = artifact + "-" + VERSION;
    Files.copy(module.resolve("pom.xml"), folder.resolve(name + ".pom"));
    Path jar = module.resolve("target/" + name + ".jar");
    if (Files.exists(jar)) {
      Files.copy(jar, folder.resolve(name + ".jar"));
    }
  }
}
