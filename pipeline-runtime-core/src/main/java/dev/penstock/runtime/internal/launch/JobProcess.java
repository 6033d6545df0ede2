package dev.penstock.runtime.internal.launch;

import static java.util.Objects.requireNonNullElse;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Pipeline;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.concurrent.ShutdownHook;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.orchestrator.DagsterSession;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.request.DefaultRunRequest;
import dev.penstock.runtime.internal.request.RequestParser;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.view.LaunchReport;
import dev.penstock.runtime.internal.worker.JobArguments;
import dev.penstock.runtime.internal.worker.JsonWarmUp;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Runs one launch in a job's own process: reads its flags, opens the store and prints the report.
 */
public final class JobProcess {
  private static final Duration OTHER_HOOKS = Duration.ofSeconds(10);

  private JobProcess() {}

  /** Does the work of {@link Pipeline#main}, short of exiting. */
  public static ExitCode run(String[] args, Job job) {
    JsonWarmUp.start();
    JobArguments arguments;
    try {
      arguments = JobArguments.parse(args, System.getenv());
    } catch (PipelineException e) {
      boolean json = List.of(args).contains(JobArguments.PREFIX + "json");
      DagsterSession.open(System.getenv(), json).close(LaunchReport.of(e));
      printReport(LaunchReport.of(e), json);
      return e.exitCode();
    }
    DagsterSession dagster = DagsterSession.open(System.getenv(), arguments.isOn("json"));
    return launch(
        arguments,
        job,
        report -> {
          dagster.close(report);
          printReport(report, arguments.isOn("json"));
          haltIfJobExited(report.exitCode());
        });
  }

  /** Writes to standard output in UTF-8, as JSON must be whatever the locale. */
  public static void printJson(String json) {
    System.out.writeBytes((json + System.lineSeparator()).getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  /**
   * Launches in a JVM that Penstock owns. It exits that JVM only if the job will not stop.
   *
   * @param out is given one report, in time even if the JVM is shutting down
   */
  public static ExitCode launch(JobArguments arguments, Job job, Consumer<LaunchReport> out) {
    AtomicReference<ExitCode> reported = new AtomicReference<>();
    DefaultPipelineRuntime.JvmOwner host =
        new DefaultPipelineRuntime.JvmOwner() {
          @Override
          public void ended(RunResult result) {
            reported.set(result.exitCode());
            out.accept(LaunchReport.of(result));
          }

          @Override
          public void stuck(ExitCode code) {
            System.exit(code.value());
          }
        };
    try {
      Optional<String> runId = arguments.flag("run");
      // The flags are read first, so that a wrong call does not create a store.
      Optional<DefaultRunRequest> asked =
          runId.isPresent() ? Optional.empty() : Optional.of(RequestParser.from(arguments));
      WorkerSettings settings = new WorkerSettings(arguments);
      try (RuntimeStore store = settings.openStore()) {
        DefaultRunRequest request =
            asked.orElseGet(
                () ->
                    RequestParser.of(
                        StoreRetry.briefly(() -> store.dispatch().order(runId.orElseThrow())),
                        arguments));
        return DefaultPipelineRuntime.forProcess(store, settings)
            .execute(request, job, host)
            .exitCode();
      }
    } catch (PipelineException e) {
      out.accept(LaunchReport.of(e));
      return e.exitCode();
    } catch (VirtualMachineError e) {
      // If the error ended only the main thread, the job's other threads would keep the JVM alive.
      ExitCode code = reported.get();
      if (code == null) {
        out.accept(LaunchReport.refusal(ExitCode.FAILED, "Cannot go on: " + e + "."));
      }
      return requireNonNullElse(code, ExitCode.FAILED);
    } catch (InvalidPathException e) {
      out.accept(LaunchReport.of(IoErrors.badPath(e)));
      return ExitCode.INVALID;
    }
  }

  /**
   * Overrides the status of a job that called {@code System.exit(0)}, since it published nothing.
   */
  private static void haltIfJobExited(ExitCode code) {
    if (code == ExitCode.OK
        || !ShutdownHook.isShuttingDown()
        || Thread.getAllStackTraces().values().stream().noneMatch(ShutdownHook::isExiting)) {
      return;
    }
    // Halting cuts the job's own shutdown hooks short, so they get a moment first.
    DaemonThreads.join(
        Thread.getAllStackTraces().keySet().stream().filter(JobProcess::mayBeHook).toList(),
        OTHER_HOOKS);
    Runtime.getRuntime().halt(code.value());
  }

  private static boolean mayBeHook(Thread thread) {
    return !thread.isDaemon()
        && !thread.equals(Thread.currentThread())
        && !thread.getName().startsWith("penstock-")
        && !ShutdownHook.isExiting(thread.getStackTrace());
  }

  /** Passes a report on to {@code pipeline run}, or else prints it. */
  public static void printReport(LaunchReport report, boolean json) {
    String file = System.getenv(LaunchReport.FILE_VARIABLE);
    if (file != null) {
      // Truncating the file first would give up the room that the launcher has reserved in it.
      try (RandomAccessFile out = new RandomAccessFile(file, "rw")) {
        out.write(JsonCodec.write(report).getBytes(StandardCharsets.UTF_8));
        out.setLength(out.getFilePointer());
        return;
      } catch (IOException e) {
        System.err.println("Cannot pass the result on: " + IoErrors.describe(e) + ".");
      }
    }
    if (json) {
      printJson(report.json());
    }
    if (!json || report.refused()) {
      System.err.println(report.text());
    }
  }
}
