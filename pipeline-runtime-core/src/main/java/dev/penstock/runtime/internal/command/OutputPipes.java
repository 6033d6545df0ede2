package dev.penstock.runtime.internal.command;

import dev.penstock.runtime.internal.logs.EnclosingLogs;
import dev.penstock.runtime.internal.logs.JobStream;
import dev.penstock.runtime.internal.logs.LogRecorder;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Carries a child's two streams to our own, and to its log. */
final class OutputPipes implements AutoCloseable {
  private final List<OutputPipe> pipes = new ArrayList<>();

  private OutputPipes() {}

  /** Redirects a builder's output. If that fails, the log says so and the builder is unchanged. */
  static Optional<OutputPipes> attach(
      ProcessBuilder builder, boolean quietOutput, LogRecorder log) {
    OutputPipes attached = new OutputPipes();
    try {
      // One pipe keeps the order of all lines, but lets one stream cut a secret on the other in
      // two.
      if ((quietOutput || ourStreamsAreOne()) && !log.hasSecrets()) {
        builder
            .redirectOutput(attached.open(JobStream.ERR, JobStream.ERR, log))
            .redirectErrorStream(true);
      } else {
        File out = attached.open(JobStream.OUT, quietOutput ? JobStream.ERR : JobStream.OUT, log);
        builder.redirectError(attached.open(JobStream.ERR, JobStream.ERR, log)).redirectOutput(out);
      }
      attached.pipes.forEach(pipe -> EnclosingLogs.offer(builder.environment(), pipe.stopFile()));
      keepPythonPrompt(builder.environment());
      return Optional.of(attached);
    } catch (IOException e) {
      String cause = "no pipe can be made for its output (" + IoErrors.describe(e) + ").";
      log.fail(cause);
      log.add(JobStream.ERR, StandardCharsets.UTF_8.encode("[Nothing was kept: " + cause + "]\n"));
      attached.close();
      return Optional.empty();
    }
  }

  /** From now on, {@link #close} waits only briefly for whoever reads our own output. */
  void hurry() {
    pipes.forEach(OutputPipe::hurry);
  }

  /** Why the file that our standard output goes to lacks some of the child's, if it does. */
  Optional<IOException> loss() {
    return pipes.stream().flatMap(pipe -> pipe.loss().stream()).findFirst();
  }

  /** Passes on what the child's family left in the pipes. Call it once they have all ended. */
  @Override
  public void close() {
    pipes.forEach(OutputPipe::finish);
    pipes.forEach(OutputPipe::awaitKeeper);
  }

  private File open(JobStream stream, JobStream ours, LogRecorder log) throws IOException {
    OutputPipe pipe = OutputPipe.open(stream, ours, log);
    pipes.add(pipe);
    return pipe.file();
  }

  private static boolean ourStreamsAreOne() {
    try {
      return Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2"));
    } catch (IOException e) {
      return false;
    }
  }

  /** Python writes line by line to a terminal, but would hold its output back from a pipe. */
  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
  private static void keepPythonPrompt(Map<String, String> environment) {
    if (System.console() != null) {
      environment.putIfAbsent("PYTHONUNBUFFERED", "1");
    }
  }
}
