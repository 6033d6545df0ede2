package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.AttemptRunner;
import dev.penstock.runtime.internal.attempt.DefaultRun;
import dev.penstock.runtime.internal.logs.LaunchLog;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The job of a definition whose runtime is a command. It runs that command in {@code folder}.
 *
 * @param quietOutput whether the command's standard output goes to our standard error
 * @param leftoverTimeout how long other processes get to end after the command has exited 0
 */
public record CommandJob(
    Path folder,
    List<String> extraArguments,
    boolean quietOutput,
    Duration leftoverTimeout,
    Optional<LaunchLog> log)
    implements DefaultRun.ExternalJob {
  public CommandJob(Path folder, List<String> extraArguments, boolean quietOutput) {
    this(folder, extraArguments, quietOutput, LeftoverProcesses.TIMEOUT);
  }

  public CommandJob(
      Path folder, List<String> extraArguments, boolean quietOutput, Duration leftoverTimeout) {
    this(folder, extraArguments, quietOutput, leftoverTimeout, Optional.empty());
  }

  /** The same job, with its output kept in a launch's log. */
  public CommandJob loggingTo(LaunchLog launchLog) {
    return new CommandJob(
        folder, extraArguments, quietOutput, leftoverTimeout, Optional.of(launchLog));
  }

  @Override
  public void run(Run run) throws IOException, InterruptedException {
    DefaultRun live = (DefaultRun) run;
    List<String> written = live.spec().program().command();
    if (written.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot go on with this run as a command: it started as a Java job. Launch it again.");
    }
    List<String> command = new ArrayList<>();
    written.forEach(word -> command.add(live.context().references().resolve(word)));
    command.addAll(extraArguments);
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    try (CommandVariables variables = new CommandVariables()) {
      variables.addTo(builder.environment(), live);
      runReportingUsage(builder, live, variables.usage());
      List<String> assets = live.spec().outputs().stream().map(OutputSpec::asset).toList();
      if (!assets.isEmpty()) {
        CheckResultsFile.emit(variables.checks(), run, assets);
      }
      if (live.spec().isIncremental()) {
        variables.readNextState(live.state());
      }
    }
  }

  /**
   * What a command has used counts however it ends, and its failure matters more than a mistake in
   * that.
   */
  private void runReportingUsage(ProcessBuilder builder, DefaultRun live, Path file)
      throws IOException, InterruptedException {
    live.usageRecorder().readFiguresFrom(() -> UsageFile.read(file, false).figures());
    Optional<String> mistake;
    try {
      runToEnd(builder, live);
    } finally {
      UsageFile used = UsageFile.read(file, true);
      live.usageRecorder().readFiguresFrom(used::figures);
      mistake = used.mistake();
    }
    if (mistake.isPresent()) {
      throw PipelineException.invalid(mistake.get());
    }
  }

  private void runToEnd(ProcessBuilder builder, DefaultRun live)
      throws IOException, InterruptedException {
    String program = live.spec().program().command().get(0);
    List<Path> staged = outputFolders(live);
    boolean hasTable = staged.size() < live.spec().outputs().size();
    ChildProcess ended;
    // A command that outlived us would go on working while its place in the pool went to another.
    try (OrphanReaper reaper =
            live.spec().limits().pool().isPresent()
                ? OrphanReaper.watch(builder)
                : OrphanReaper.none();
        ChildProcess child =
            ChildProcess.start(builder, quietOutput, log.flatMap(LaunchLog::recorder))) {
      reaper.started(child);
      live.usageRecorder().include(child::cpuTime);
      try {
        requireSuccess(await(child), program);
        awaitLeftovers(new LeftoverProcesses(child, staged, hasTable), program);
      } catch (InterruptedException e) {
        child.terminate(AttemptRunner.GRACE.minusSeconds(5));
        throw e;
      }
      ended = child;
    }
    // The command wrote to our pipe, so it could not see this error and fail by itself.
    if (ended.lostOutput().isPresent()) {
      throw new JobFailure(
          FailureClass.UNCLASSIFIED,
          "Cannot write the standard output of '%s' to its file: %s."
              .formatted(program, IoErrors.describe(ended.lostOutput().get())));
    }
  }

  private static List<Path> outputFolders(DefaultRun run) throws IOException {
    List<Path> folders = new ArrayList<>();
    for (OutputSpec output : run.spec().outputs()) {
      if (output.staging().isFolder()) {
        folders.add(run.output(output.asset()).directory().toRealPath());
      }
    }
    return folders;
  }

  private static int await(ChildProcess child) throws InterruptedException {
    int status = child.waitFor();
    if (status == 130 || status == 143) {
      // A signal to the whole process group reaches the command first, and us a moment later.
      Thread.sleep(500);
    }
    return status;
  }

  private void awaitLeftovers(LeftoverProcesses leftovers, String program)
      throws InterruptedException {
    Optional<String> unfinished = leftovers.await(leftoverTimeout);
    if (unfinished.isPresent()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot accept the output of '%s': it exited 0, but %s, so its work may be unfinished. Have the command wait for the processes that it starts, or stop them, before it exits."
              .formatted(program, unfinished.get()));
    }
  }

  private static void requireSuccess(int status, String program) {
    if (status != 0) {
      String signal = ChildProcess.isSignal(status) ? ", as after signal " + (status - 128) : "";
      throw new JobFailure(
          status == ExitCode.RETRYABLE.value() ? FailureClass.TRANSIENT : FailureClass.UNCLASSIFIED,
          "The command '%s' exited with status %s%s.".formatted(program, status, signal));
    }
  }
}
