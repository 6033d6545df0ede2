package dev.penstock.spark.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.spark.LocalSpark;
import dev.penstock.spark.SparkStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs in JVMs of their own, which really die. */
@Tag("long")
class SparkStreamKillTest extends OnSparkStream {
  private static final int KILLED = 137;

  /** The job. With a stage as its argument, it halts there. */
  public static void main(String[] args) {
    Job job =
        run -> {
          SparkStream stream = SparkStream.of(run, LocalSpark.get());
          stream.write("gold.cases", stream.read("raw.cases", CASE).dropDuplicates("id"));
        };
    if (args[0].startsWith("--")) {
      Pipeline.main(args, job);
      return;
    }
    StoreTrap trap = new StoreTrap(StoreTrap.Stage.valueOf(args[0]));
    var unused = trap.sprung.thenRun(() -> Runtime.getRuntime().halt(KILLED));
    PipelineRuntime.builder(trap.around(ControlPlane.open()))
        .build()
        .execute(
            RunRequest.builder(Definition.load(Path.of(args[1]))).waitUntilReady(true).build(),
            job);
  }

  @Test
  void eachRowAppearsOnceAfterKillsAndASigterm() throws Exception {
    lease = "3s";
    String file = definitionFile();
    long id = 0;
    for (StoreTrap.Stage stage :
        List.of(StoreTrap.Stage.DECIDED, StoreTrap.Stage.COMMITTED, StoreTrap.Stage.CONFIRMED)) {
      send(1, ++id);
      assertThat(exitOf(start(stage.name(), file))).as(this::log).isEqualTo(KILLED);
    }
    send(1, ++id);
    Process last = start("--pipeline.definition", file, "--pipeline.wait");
    try {
      long records = 2 * id;
      await(
          last.onExit()
              .thenApply(
                  ended -> {
                    throw new AssertionError(log());
                  }),
          "all records",
          () -> status().totals().read() == records);
      last.destroy();
      assertThat(last.waitFor(15, TimeUnit.SECONDS)).as("it ends soon after SIGTERM").isTrue();
    } finally {
      last.destroyForcibly();
    }

    assertThat(store.runs().find(status().runId()).orElseThrow().status())
        .as(this::log)
        .isNotEqualTo(RunStatus.RUNNING);
    assertThat(ids(published())).containsExactly(1L, 2L, 3L, 4L);
  }

  private String definitionFile() throws IOException {
    var unused = definition();
    return folder.resolve("pipeline.yaml").toString();
  }

  private Process start(String... args) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), getClass().getName()));
    command.addAll(List.of(args));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("job.log").toFile());
    builder.environment().putAll(variables);
    builder.environment().putAll(fixture.variables());
    builder.environment().put("PIPELINE_HOME", folder.resolve("home").toString());
    return builder.start();
  }

  private static int exitOf(Process job) throws InterruptedException {
    try {
      assertThat(job.waitFor(3, TimeUnit.MINUTES)).isTrue();
      return job.exitValue();
    } finally {
      job.destroyForcibly();
    }
  }

  private String log() {
    return org.assertj.core.api.Assertions.contentOf(folder.resolve("job.log").toFile());
  }
}
