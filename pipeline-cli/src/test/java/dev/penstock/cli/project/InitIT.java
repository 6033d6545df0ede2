package dev.penstock.cli.project;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.PackagedJars;
import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

class InitIT extends WorkspaceTestBase {
  @Test
  void aCommandProjectWorksByTheStepsThatArePrintedAndCanBeAddedTo() throws Exception {
    ProcessResult made =
        here.shell("\"$@\" init 2fast --runtime command --json --dir \"-it's \\$HOME\"").exits(0);
    // The launcher would build Penstock, in the middle of this build.
    String steps =
        String.join("\n", made.each("/next", "command"))
            .replaceAll(
                "'?"
                    + Pattern.quote(
                        Workspace.TARGET.resolve("../../pipeline").toRealPath().toString())
                    + "'?",
                "\"\\$@\"");
    assertThat(here.shell("set -e\n" + steps).exits(0).out()).contains("2fast", "published");

    Path project = Files.move(Path.of(made.at("/directory")), here.path("project"));
    here.write("project/totals.csv", "id,total\n1,NA\n2,3\n");
    Files.createDirectory(project.resolve("sub"));
    Files.writeString(
        project.resolve("job.sh"),
        "cp \"$PIPELINE_INPUT_RAW\" \"$PIPELINE_OUTPUT_TOTALS\"\ncp totals.csv \"$PIPELINE_OUTPUT_MORE\"\n",
        StandardOpenOption.APPEND);
    ProcessResult added =
        here.shell(
                """
        set -e
        cd project/sub
        "$@" add-input raw --location ../totals.csv
        "$@" add-output totals --partition-key day --from ../totals.csv --null NA
        "$@" add-output more --partition-key day
        """)
            .exits(0);

    assertThat(added.out())
        .contains(
            "Added the input raw to ../pipeline.yaml.",
            "Created ../more.odcs.yaml",
            "$PIPELINE_OUTPUT_TOTALS");
    assertThat(here.read("project/totals.odcs.yaml"))
        .contains("name: total\n        logicalType: integer");
    assertThat(
            here.run(
                    "add-quality-contract project --output totals --from project/totals.csv --json")
                .exits(0)
                .at("/changed"))
        .isEqualTo("false");
    assertThat(
            here.run("run project/pipeline.yaml --date 2026-07-02 --json")
                .exits(0)
                .each("/outputs", "quality"))
        .containsExactly("PASSED", "PASSED", "PASSED");
  }

  /** Does by hand what its pom does; {@link NewProjectsIT} has Maven do it. */
  @Test
  void aJavaProjectCompilesRunsAndPassesItsTests() throws Exception {
    ProcessResult made = here.run("init class --runtime java-batch --owner sales").exits(0);
    assertThat(made.out())
        .contains("no public repository", "./mvnw install", "mvn -f class/pom.xml verify");
    assertThat(here.read("class/pom.xml")).containsPattern("<penstock.version>\\d+\\.\\d+");

    String classes = here.path("class/target/classes").toString();
    String job = "/java/com/example/pipelineclass/ClassJob";
    tool(
        "javac",
        "-proc:none",
        "-d",
        classes,
        "-cp",
        PackagedJars.all().stream().map(Path::toString).collect(joining(File.pathSeparator)),
        here.path("class/src/main" + job + ".java").toString());
    tool("jar", "-cf", here.path("class/target/job.jar").toString(), "-C", classes, ".");
    Files.createSymbolicLink(here.path("class/target/lib"), Workspace.TARGET.resolve("lib"));

    ProcessResult run = here.run("run class/pipeline.yaml --date 2026-07-01 --json").exits(0);
    assertThat(List.of(run.at("/publication"), run.at("/quality/status")))
        .containsExactly("PUBLISHED", "PASSED");

    String classpath = classes + File.pathSeparator + System.getProperty("java.class.path");
    tool(
        "javac",
        "-proc:none",
        "-d",
        classes,
        "-cp",
        classpath,
        here.path("class/src/test" + job + "Test.java").toString());
    List<String> words = new ArrayList<>(List.of("sh", "-c", "cd class && exec \"$@\"", "sh"));
    words.addAll(
        here.java(
            "-cp", classpath, Tests.class.getName(), "com.example.pipelineclass.ClassJobTest"));
    assertThat(here.start(words).finish().exits(0).out()).contains("2 of 2 passed");
  }

  @Test
  void aRefusalIsJsonToo() throws Exception {
    assertThat(here.run("init a --runtime storm --json").exits(2).at("/error"))
        .contains("'storm' is not java-batch, spark, command, kafka, flink, kafka-streams or beam");
    assertThat(here.path("a")).doesNotExist();
  }

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .as(name)
        .isZero();
  }

  /** Runs a test class, in a JVM whose working folder is the project's. */
  static final class Tests {
    public static void main(String[] args) {
      SummaryGeneratingListener listener = new SummaryGeneratingListener();
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(args[0]))
                  .build(),
              listener);
      var summary = listener.getSummary();
      summary.getFailures().forEach(failure -> failure.getException().printStackTrace());
      System.out.println(
          summary.getTestsSucceededCount() + " of " + summary.getTestsFoundCount() + " passed");
    }
  }
}
