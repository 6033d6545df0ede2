package dev.penstock.cli.internal.launch;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.alert.ChannelVariables;
import dev.penstock.runtime.internal.command.ChildProcess;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.orchestrator.DagsterSession;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.JobArguments;
import dev.penstock.runtime.internal.worker.WorkerSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs a Java job in a JVM of its own, which holds the lease and writes its report to a file. */
public final class JavaJobProcess {
  private static final String STORE_FLAG = JobArguments.PREFIX + "store=";
  private static final int REPORT_BYTES = 256 << 10;
  private static final Duration GRACE = Duration.ofSeconds(25);

  private final LoadedDefinition definition;
  private final List<String> sparkSettings;
  private final List<String> flags;
  private final List<String> jobArguments;

  public JavaJobProcess(
      LoadedDefinition definition,
      List<String> sparkSettings,
      List<String> flags,
      List<String> jobArguments) {
    this.definition = definition;
    this.flags = flags;
    this.jobArguments = jobArguments;
    this.sparkSettings = sparkSettings;
  }

  /**
   * Runs the job, and keeps its output as the log of the attempt that it claims.
   *
   * @param store is called only if that log is to be sent to a server
   */
  public ExitCode run(
      boolean quietOutput,
      WorkerSite site,
      Supplier<RuntimeStore> store,
      Consumer<LaunchReport> out)
      throws IOException, InterruptedException {
    JobMainClass main = JobMainClass.of(definition);
    List<String> arguments = new ArrayList<>(jobArguments);
    flags.stream().filter(flag -> !flag.startsWith(STORE_FLAG)).forEach(arguments::add);
    PipelineSpec.ProgramSpec program = definition.spec().program();
    ProcessBuilder builder =
        program.onSpark()
            ? SparkSubmitStarter.process(program, sparkSettings, main, arguments)
            : PlainJvmStarter.process(program, main, arguments);
    // The URL may hold a password, and arguments are visible to every user of the machine.
    flags.stream()
        .filter(flag -> flag.startsWith(STORE_FLAG))
        .forEach(
            f -> builder.environment().put("PIPELINE_STORE", f.substring(STORE_FLAG.length())));
    // This process reports to Dagster, since it outlives a job's JVM that is killed.
    builder.environment().remove(DagsterSession.VARIABLE);
    // It also sends the alerts, so the job needs no jar for mail, and can print no address.
    ChannelVariables.withhold(builder.environment());
    Path reportFile = reserveReport();
    builder.environment().put(LaunchReport.FILE_VARIABLE, reportFile.toString());
    try (JavaJobLog log = JavaJobLog.open(definition, site, store, builder.environment())) {
      return await(
          ChildProcess.start(builder, quietOutput, log.recorder()), main, reportFile, log, out);
    }
  }

  /** The log is closed before the report is given out, since that may halt this JVM. */
  private ExitCode await(
      ChildProcess child,
      JobMainClass main,
      Path reportFile,
      JavaJobLog log,
      Consumer<LaunchReport> out)
      throws IOException, InterruptedException {
    try (ShutdownHook hook = new ShutdownHook(() -> child.terminateLeader(GRACE))) {
      int status;
      try (child) {
        status = child.waitFor();
      }
      String pointer = log.finish();
      String written = Files.readString(reportFile);
      Files.delete(reportFile);
      LaunchReport report =
          written.isBlank()
              ? LaunchReport.of(missingReport(main, status, pointer))
              : JsonCodec.read(written, LaunchReport.class);
      out.accept(report);
      return report.exitCode();
    }
  }

  /** Reserves the report's space now, so that the job can report even if the disk fills up. */
  private Path reserveReport() {
    try {
      Path file = Files.createTempFile("pipeline-", ".json");
      file.toFile().deleteOnExit();
      return Files.writeString(file, " ".repeat(REPORT_BYTES));
    } catch (IOException e) {
      throw IoErrors.badTemporaryFolder(
          "Cannot start " + definition.pipelineId() + ": its report cannot be kept",
          System.getProperty("java.io.tmpdir"),
          e);
    }
  }

  private PipelineException missingReport(JobMainClass main, int status, String pointer) {
    String cannot = "Cannot tell how " + definition.pipelineId() + " ended: its JVM ";
    if (ChildProcess.isSignal(status)) {
      String cause =
          "was ended by signal %s. If it held the run, a launch takes over once the lease has run out."
              .formatted(status - 128);
      return new PipelineException(ExitCode.RETRYABLE, cannot + cause + pointer);
    }
    String spark =
        definition.spec().program().onSpark() ? "what spark-submit printed, its settings, " : "";
    String cause =
        "exited with status %s and no report. Check %sthe classpath, and that %s calls Pipeline.main; to wrap it unchanged, use 'runtime: command'."
            .formatted(status, spark, main.name());
    return new PipelineException(ExitCode.FAILED, cannot + cause + pointer);
  }
}
