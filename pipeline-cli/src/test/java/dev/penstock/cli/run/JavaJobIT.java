package dev.penstock.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.ProcessResult;
import dev.penstock.cli.fixture.SampleJob;
import dev.penstock.cli.fixture.Workspace;
import dev.penstock.cli.fixture.WorkspaceTestBase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaJobIT extends WorkspaceTestBase {
  private static final String CLASSES = Workspace.TARGET.resolve("test-classes").toString();
  private static final String JARS = Workspace.TARGET.resolve("lib") + File.separator + "*";

  @Test
  void getsItsMemoryAndParallelism() throws Exception {
    define("runtime_config: {memory: 96Mi, max_parallelism: 37}");
    ProcessResult result = here.run("run job.yaml --json -- work").exits(0);
    assertThat(result.err()).contains("chatter");

    List<String> limits = Files.readAllLines(Path.of(result.at("/outputs/0/storageRef"), "limits"));
    assertThat(limits.get(0)).isEqualTo("37");
    // The collector keeps a part of the heap to itself.
    assertThat(Integer.parseInt(limits.get(1))).isBetween(85, 96);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void sigtermStopsItAndIsRecorded() throws Exception {
    define("");
    Workspace.Launch launch = here.start("run job.yaml --json -- block");
    String pid = here.awaitLine("pid", launch);

    String id = launch.terminate().exits(75).at("/runId");
    assertThat(Workspace.isRunning(pid)).isFalse();
    ProcessResult stored = here.run("runs show " + id + " --json").exits(0);
    assertThat(stored.at("/status")).isEqualTo("READY");
    assertThat(stored.at("/failure/class")).isEqualTo("TRANSIENT");
    assertThat(here.path("home/assets/out/current")).doesNotExist();
  }

  @Test
  void systemExitIsAFailure() throws Exception {
    define("");
    ProcessResult result = here.run("run job.yaml --json -- exit").exits(1);
    assertThat(result.at("/status")).isEqualTo("FAILED");
    assertThat(result.at("/failure/message")).contains("called System.exit");
    assertThat(here.path("home/assets/out/current")).doesNotExist();
  }

  @Test
  void systemExitIsAFailureWithoutTheCommandToo() throws Exception {
    define("");
    assertThat(alone("exit").exits(1).err()).contains("called System.exit");
    assertThat(here.path("hook")).hasContent("ran");
  }

  @Test
  void aPlainRunLoadsOnlyTheRelocatedJacksonAndNoServerLibrary() throws Exception {
    define("");
    here.set("_JAVA_OPTIONS", "-Xlog:class+load:file=loaded.txt");
    alone("work").exits(0);
    assertThat(here.read("loaded.txt"))
        .contains("shaded.jackson.databind.ObjectMapper")
        .doesNotContain("com.fasterxml.", "com.zaxxer.", "io.prometheus.");
  }

  @Test
  void aWrongFlagIsReportedAsJsonWithoutTheCommandToo() throws Exception {
    assertThat(alone("work", "--pipeline.dat=1", "--pipeline.json").exits(2).at("/error"))
        .contains("(closest: date)");
  }

  @ParameterizedTest
  @CsvSource({"return-early, 0", "exit-early, 255"})
  void neverCallingPipelineMainIsAFailure(String how, int status) throws Exception {
    define("");
    assertThat(here.run("run job.yaml --json -- " + how).exits(1).at("/error"))
        .contains("exited with status " + status, "SampleJob calls Pipeline.main");
  }

  private void define(String keys) throws IOException {
    here.write(
        "job.yaml",
        """
        pipeline: job
        owner: tests
        entrypoint: %s
        classpath: ['%s', '%s']
        outputs: [{asset: out}]
        %s
        """
            .formatted(SampleJob.class.getName(), CLASSES, JARS, keys));
  }

  private ProcessResult alone(String... arguments) throws Exception {
    List<String> words =
        here.java("-cp", CLASSES + File.pathSeparator + JARS, SampleJob.class.getName());
    words.addAll(List.of(arguments));
    words.add("--pipeline.definition=job.yaml");
    return here.start(words).finish();
  }
}
