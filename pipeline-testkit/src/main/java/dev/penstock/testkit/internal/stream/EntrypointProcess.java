package dev.penstock.testkit.internal.stream;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.DefinitionLoader;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.JobArguments;
import dev.penstock.testkit.internal.rows.FileTrees;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The JVM of a stream under test. It has the tests' classpath, and reports as to {@code pipeline
 * run}.
 */
final class EntrypointProcess implements AutoCloseable {
  private static final int PRINTED_CHARS = 8_000;

  /** These stand for what {@code spark-submit} would open and set. */
  private static final List<String> SPARK_OPTIONS =
      Stream.concat(
              Stream.of(
                      "java.lang",
                      "java.lang.invoke",
                      "java.io",
                      "java.net",
                      "java.nio",
                      "java.util",
                      "java.util.concurrent",
                      "sun.nio.ch",
                      "sun.nio.cs",
                      "sun.security.action",
                      "sun.util.calendar")
                  .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED"),
              Stream.of(
                  "-Dspark.master=local[2]",
                  "-Dspark.driver.host=127.0.0.1",
                  "-Dspark.ui.enabled=false",
                  "-Dspark.sql.shuffle.partitions=1"))
          .toList();

  private final Path log;
  private final Path report;
  private final Process process;

  /** Starts the JVM. It keeps its files in the folder. */
  EntrypointProcess(LoadedDefinition definition, Map<String, String> variables, Path folder)
      throws IOException {
    log = folder.resolve("job.log");
    report = Files.createFile(folder.resolve("report.json"));
    PipelineSpec.ProgramSpec program = definition.spec().program();
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + folder));
    if (program.onSpark()) {
      command.addAll(SPARK_OPTIONS);
    }
    command.add(EntrypointMain.class.getName());
    command.add(program.entrypoint().orElseThrow());
    command.add(
        JobArguments.PREFIX
            + "definition="
            + DefinitionLoader.save(definition, folder.resolve("definition.json")));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().removeIf(TestSandbox.AMBIENT.asMatchPredicate());
    builder.environment().putAll(variables);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put(LaunchReport.FILE_VARIABLE, report.toString());
    process = builder.start();
  }

  boolean hasEnded() {
    return !process.isAlive();
  }

  /** What a JVM that has ended said of its launch. */
  LaunchReport report() {
    String written = FileTrees.text(report);
    return written.isEmpty()
        ? LaunchReport.refusal(
            ExitCode.FAILED,
            "Its JVM exited with status " + process.exitValue() + " and no report.")
        : JsonCodec.read(written, LaunchReport.class);
  }

  /** The end of what it has written to either stream. */
  String printed() {
    String all = FileTrees.text(log);
    return all.substring(Math.max(0, all.length() - PRINTED_CHARS));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
