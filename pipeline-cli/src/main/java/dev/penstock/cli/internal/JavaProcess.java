package dev.penstock.cli.internal;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.handoff.DagsterSession;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.launch.Arguments;
import dev.penstock.runtime.internal.launch.Report;
import dev.penstock.runtime.internal.model.References;
import dev.penstock.runtime.internal.run.ChildProcess;
import dev.penstock.runtime.internal.run.ShutdownHook;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A Java job in a JVM of its own, which holds the lease and hands its report back. */
final class JavaProcess {
  private static final String STORE_FLAG = Arguments.PREFIX + "store=";
  private static final Duration GRACE = Duration.ofSeconds(25);

  private final LoadedDefinition definition;
  private final PipelineSpec.Program program;
  private final List<String> flags;
  private final List<String> jobArguments;

  JavaProcess(LoadedDefinition definition, List<String> flags, List<String> jobArguments) {
    this.definition = definition;
    this.flags = flags;
    this.jobArguments = jobArguments;
    program = definition.spec().program();
  }

  ExitCode run(boolean quietOutput, Consumer<Report> out) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command());
    // The URL may hold a password, and arguments are visible to every user of the machine.
    flags.stream()
        .filter(flag -> flag.startsWith(STORE_FLAG))
        .forEach(
            f -> builder.environment().put("PIPELINE_STORE", f.substring(STORE_FLAG.length())));
    // The job reads Dagster's context, but we answer, since we outlive a JVM that is killed.
    builder.environment().remove(DagsterSession.VARIABLE);
    Path reportFile = Files.createTempFile("pipeline-", ".json");
    reportFile.toFile().deleteOnExit();
    builder.environment().put(Report.FILE_VARIABLE, reportFile.toString());
    ChildProcess child = ChildProcess.start(builder, quietOutput);
    try (ShutdownHook hook = new ShutdownHook(() -> child.terminateLeader(GRACE))) {
      int status;
      try (child) {
        status = child.waitFor();
      }
      String written = Files.readString(reportFile);
      Files.delete(reportFile);
      Report report = written.isEmpty() ? silent(status) : Json.read(written, Report.class);
      out.accept(report);
      return report.exitCode();
    }
  }

  private Report silent(int status) {
    String cannot = "Cannot tell how " + definition.pipelineId() + " ended: its JVM ";
    return Report.of(
        ChildProcess.isSignal(status)
            ? new PipelineException(
                ExitCode.RETRYABLE,
                "%swas ended by signal %s. If it held the run, a launch takes over once the lease has run out."
                    .formatted(cannot, status - 128))
            : new PipelineException(
                ExitCode.FAILED,
                "%sexited with status %s and no report. Check the classpath, and that %s calls Pipeline.main; to wrap it unchanged, use 'runtime: command'."
                    .formatted(cannot, status, program.entrypoint().orElseThrow())));
  }

  private List<String> command() {
    if (program.entrypoint().isEmpty() || program.classpath().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot start %s: its definition needs either 'entrypoint' and 'classpath', or 'command'."
              .formatted(definition.pipelineId()));
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    program.memoryBytes().ifPresent(bytes -> command.add("-Xmx" + (bytes >> 20) + "m"));
    program.maxParallelism().ifPresent(count -> command.add("-XX:ActiveProcessorCount=" + count));
    command.add("-cp");
    command.add(program.classpath().stream().map(this::entry).collect(joining(File.pathSeparator)));
    command.add(program.entrypoint().get());
    command.addAll(jobArguments);
    flags.stream().filter(flag -> !flag.startsWith(STORE_FLAG)).forEach(command::add);
    return command;
  }

  private String entry(String written) {
    Path entry =
        definition.folder().resolve(References.from(System.getenv()).resolveOpenly(written));
    if (!Files.exists(entry.endsWith("*") ? entry.resolveSibling("") : entry)) {
      throw PipelineException.invalid(
          "Cannot start %s: %s is on its classpath, and does not exist. Build the job first."
              .formatted(definition.pipelineId(), entry));
    }
    return entry.toString();
  }
}
